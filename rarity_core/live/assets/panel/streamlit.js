// The panel as a Streamlit component.
import { inStreamlit } from "../shared/hosts.js";
import { mountPanel } from "./panel.js";

export default inStreamlit((parent, data, send) => {
  const panel = mountPanel(parent, data, send);
  return { receive: (next) => panel.store.receive(next), remove: () => panel.remove() };
});
