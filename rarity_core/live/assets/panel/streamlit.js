// The panel as a Streamlit component. Streamlit calls this again on every change of data or theme.
import { closeDialogOnEscape } from "../shared/hosts.js";
import { mountPanel } from "./panel.js";

const panels = new WeakMap();

export default function ({ parentElement, data, setStateValue }) {
  if (panels.has(parentElement)) panels.get(parentElement).store.receive(data);
  else
    panels.set(
      parentElement,
      mountPanel(parentElement, data, (message) => setStateValue("message", structuredClone(message))),
    );
  // Unlike st.query_params, this adds no history entry for each drag.
  history.replaceState(history.state, "", location.pathname + (data.query && `?${data.query}`));
  document.addEventListener("keydown", closeDialogOnEscape);
  return () => {
    document.removeEventListener("keydown", closeDialogOnEscape);
    panels.get(parentElement)?.remove();
    panels.delete(parentElement);
  };
}
