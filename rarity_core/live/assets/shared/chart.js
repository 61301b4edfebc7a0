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

let ruler = null;

/** Gives a function from a text to its width in pixels, in the surface's font. `size` is in em. */
export function textMeasurer(surface, size, weight = 650) {
  const { fontSize, fontFamily } = getComputedStyle(surface);
  const em = parseFloat(fontSize) || 15;
  ruler ??= document.createElement("canvas").getContext("2d");
  return (text, ownSize = size, ownWeight = weight) => {
    ruler.font = `${ownWeight} ${ownSize * em}px ${fontFamily}`;
    return ruler.measureText(text).width;
  };
}

/** The longest `textWith(letters)`, for up to `most` letters of a name, that is no wider than `room`. */
export function fitted(textWith, most, room, widthOf) {
  let letters = most;
  while (letters > 4 && widthOf(textWith(letters)) > room) letters -= 1;
  return textWith(letters);
}

export const shortened = (text, most) => (text.length > most ? `${text.slice(0, Math.max(most - 1, 1))}…` : text);
