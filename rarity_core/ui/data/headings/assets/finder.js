// Finding a column of a wide table by its name, or page by page. Python sends only the page in view.
import { html } from "../../../../live/assets/shared/dom.js";

const TYPING_PAUSE_MS = 250;
const number = (value) => value.toLocaleString("en");

export function finder(send) {
  let data = null;
  let timer = 0;
  const box = html("input", {
    type: "search",
    placeholder: "Find a column",
    "aria-label": "Find a column",
    oninput() {
      clearTimeout(timer);
      timer = setTimeout(() => send({ search: box.value, start: 0 }), TYPING_PAUSE_MS);
    },
  });
  const turn = (text, name, pages) => {
    const onclick = () => send({ search: data.search, start: data.start + pages * data.step });
    return html("button", { type: "button", "aria-label": name, onclick }, text);
  };
  const earlier = turn("‹", "Earlier columns", -1);
  const later = turn("›", "Later columns", 1);
  const status = html("span", { role: "status" });
  const node = html("div", { class: "finder" }, box, earlier, status, later);

  function show(next) {
    data = next;
    const end = data.start + data.columns.length;
    const hasPages = data.found > data.step;
    node.hidden = !data.hasSearch;
    if (document.activeElement !== box) box.value = data.search;
    earlier.hidden = later.hidden = !hasPages;
    earlier.disabled = data.start === 0;
    later.disabled = end === data.found;
    if (hasPages) status.textContent = `Columns ${number(data.start + 1)} to ${number(end)} of ${number(data.found)}`;
    else status.textContent = data.found ? "" : "No column has such a name.";
  }
  return { node, show };
}
