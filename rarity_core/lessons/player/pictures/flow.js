// Rows on their way through oversampling and splitting.
import { node } from "../view.js";
import { round } from "./parts.js";

function stage({ action, groups, leaked = "" }) {
  const row = (name) =>
    node(
      "i",
      { class: [name.endsWith("′") && "copy", leaked.split(" ").includes(name) && "leaked"].filter(Boolean).join(" ") },
      name,
    );
  const group = ({ name, rows }) =>
    node("div", {}, name && node("small", {}, name), node("span", {}, rows.split(" ").map(row)));
  return [action && node("b", {}, `↓ ${action}`), node("div.groups", {}, groups.map(group))];
}

export function flow(picture, box) {
  const em = Math.min(1.1 * box.em, box.width / 15, box.height / 22);
  return node(
    "div.flow",
    { role: "img", "aria-label": picture.description, style: `font-size: ${round(em)}px` },
    node("strong", {}, picture.title),
    picture.stages.map(stage),
    node("small", {}, picture.note),
  );
}
