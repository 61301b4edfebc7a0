// A live view as a Streamlit component and as a Jupyter widget. `mount` is described in live/study_view.py.
import { notebookFrame, silenceNotice } from "./notebook_frame.js";

/** A download button gives up the focus while it works, and the dialog around it then no longer hears Escape. */
function closeDialogOnEscape(event) {
  if (event.key === "Escape" && event.target === document.body)
    document.querySelector('[role="dialog"] button[aria-label="Close"]')?.click();
}

/** Streamlit calls the component again on every change of data or theme. */
export function inStreamlit(mount) {
  const views = new WeakMap();
  return ({ parentElement, data, setStateValue }) => {
    const send = (message) => setStateValue("message", structuredClone(message));
    if (views.has(parentElement)) views.get(parentElement).receive(data);
    else views.set(parentElement, mount(parentElement, data, send));
    // Unlike st.query_params, this adds no history entry for each drag. A study has no query, since no link can hold it.
    history.replaceState(history.state, "", location.pathname + (data.query ? `?${data.query}` : ""));
    document.addEventListener("keydown", closeDialogOnEscape);
    return () => {
      document.removeEventListener("keydown", closeDialogOnEscape);
      views.get(parentElement)?.remove();
      views.delete(parentElement);
    };
  };
}

export const inNotebook = (mount) => ({
  render({ model, el }) {
    const frame = notebookFrame(el);
    const silence = silenceNotice(frame);
    const view = mount(frame, model.get("_payload"), (sent) => {
      silence.asked(sent.serial);
      try {
        model.send(structuredClone(sent));
      } catch {
        silence.show(); // Jupyter refuses a message to a kernel that it knows to be dead
      }
    });
    function receive() {
      silence.answered(model.get("_payload").serial);
      view.receive(model.get("_payload"));
    }
    model.on("change:_payload", receive);
    return () => {
      model.off("change:_payload", receive);
      view.remove();
      silence.remove();
    };
  },
});
