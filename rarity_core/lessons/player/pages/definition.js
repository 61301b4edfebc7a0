// The card that explains a term when it is tapped.
import { clamp } from "../pictures/parts.js";
import { node } from "../view.js";
import { button } from "./frame.js";

const MARGIN = 10; // pixels

export function definition({ course, term }) {
  const { name, meaning, formula, synonyms = [], turkish } = course.glossary[term] ?? {};
  const close = (event) => event.target.closest("dialog").close();
  return node(
    "dialog.definition",
    // A click on the dialog itself is one beside its card.
    { "aria-label": name, onclick: (event) => event.target === event.currentTarget && close(event) },
    node(
      "div",
      {},
      node("h2", {}, name),
      node("p", {}, meaning),
      formula && node("p.formula", {}, formula),
      synonyms.length > 0 && node("p.quiet", {}, `Related words: ${synonyms.join(", ")}`),
      turkish && node("p.quiet", {}, "Turkish: ", node("span", { lang: "tr" }, turkish)),
      button("Close", close, { class: "small" }),
    ),
  );
}

/** Below the tapped word, or above it if there is no room. */
export function openDefinition(player, word) {
  if (!word) return;
  player.term = word.dataset.term;
  player.draw();
  const dialog = player.root.querySelector("dialog");
  dialog.showModal();
  const { left, top, bottom } = word.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = dialog;
  const fitsBelow = bottom + height + 2 * MARGIN < innerHeight;
  dialog.style.left = `${clamp(left, MARGIN, innerWidth - width - MARGIN)}px`;
  dialog.style.top = `${Math.max(MARGIN, fitsBelow ? bottom + MARGIN : top - height - MARGIN)}px`;
}
