// What stands between a notebook's output and a live component.
import { html } from "./dom.js";

const PATIENCE = 4000; // milliseconds
const SILENCE =
  "Python has not answered, so the intervals and this panel's result do not follow your last change. " +
  "If a cell is running, wait for it. If the kernel has stopped or restarted, run the cells again.";

/** The attribute keeps JupyterLab from taking the arrow keys for moving between cells. */
export function notebookFrame(output) {
  const element = html("div", { class: "rl-notebook", "data-lm-suppress-shortcuts": "true" });
  output.append(element);
  return element;
}

/** Says so while a message has gone unanswered for long. A widget cannot tell a busy kernel from one that has gone. */
export function silenceNotice(frame) {
  const notice = html("p", { class: "rl-silence", role: "alert" }, SILENCE);
  let awaited = 0;
  let timer = null;
  const show = () => frame.prepend(notice);
  function remove() {
    clearTimeout(timer);
    timer = null;
    notice.remove();
  }
  function asked(serial) {
    awaited = serial;
    timer ??= setTimeout(show, PATIENCE);
  }
  function answered(serial) {
    remove();
    if (serial < awaited) asked(awaited);
  }
  return { asked, answered, show, remove };
}
