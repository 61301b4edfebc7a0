// The table as a Streamlit component, which is called again on every change of data or theme.
import { mount } from "./table.js";

const views = new WeakMap();

export default function ({ parentElement, data, setStateValue }) {
  if (!views.has(parentElement))
    views.set(
      parentElement,
      mount(parentElement, (moves) => setStateValue("moves", moves)),
    );
  views.get(parentElement).receive(data);
  return () => {
    views.get(parentElement)?.remove();
    views.delete(parentElement);
  };
}
