// The panel as a Jupyter widget, through anywidget.
import { inNotebook } from "../shared/hosts.js";
import { mountPanel } from "./panel.js";

export default inNotebook((parent, data, send) => {
  const panel = mountPanel(parent, data, send);
  return { receive: (next) => panel.store.receive(next), remove: () => panel.remove() };
});
