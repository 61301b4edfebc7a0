// What the two charts share: a draggable SVG that is drawn at its real size, so that text stays sharp.
import { draggable, html, svg } from "./dom.js";

export function chart(store, label, rowAt, moveTo) {
  const [still, moving] = [svg("g"), svg("g")];
  const canvas = svg("svg", { role: "img", "aria-label": label }, still, moving);
  const surface = html("div", { class: "surface", tabindex: -1 }, canvas);
  draggable(surface, store, rowAt, moveTo);
  return { surface, still, moving };
}

export const chartText = (x, y, text, attributes = {}) =>
  svg("text", { x, y, "text-anchor": "middle", ...attributes }, text);
export const chartLine = (x1, y1, x2, y2, kind) => svg("line", { x1, y1, x2, y2, class: kind });
export const shortened = (text, most) => (text.length > most ? `${text.slice(0, Math.max(most - 1, 1))}…` : text);
