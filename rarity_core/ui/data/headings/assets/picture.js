// The small picture in a heading. pictures.py has counted its bars.
import { html, svg } from "../../../../live/assets/shared/dom.js";

const HEIGHT = 36;

function bars({ bars: sides, names }) {
  const isByClass = sides.length > 1;
  const line = isByClass ? HEIGHT / 2 : HEIGHT;
  const bar = (share, place, isBelow) => {
    const height = Math.max(1.5, share * (line - 0.5));
    const box = { x: place + 0.06, width: 0.88, y: isBelow ? line + 0.5 : line - 0.5 - height, height };
    const kind = isByClass && !isBelow ? "positive" : "negative";
    return svg("rect", { class: kind, ...box }, names && svg("title", {}, names[place]));
  };
  return svg(
    "svg",
    { viewBox: `0 0 ${sides[0].length} ${HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": "true" },
    sides.flatMap((shares, side) => shares.map((share, place) => share > 0 && bar(share, place, side === 1))),
  );
}

function classLine({ name, size, isPositive }) {
  const swatch = html("i", { class: isPositive ? "positive" : "negative" });
  return html("div", { class: "class" }, swatch, html("bdi", { title: name }, name), html("span", {}, size));
}

export function picture(drawn) {
  const parts = [];
  if (drawn.words) parts.push(html("div", { class: "words" }, drawn.words));
  if (drawn.classes) parts.push(...drawn.classes.map(classLine));
  if (drawn.more) parts.push(html("div", { class: "words" }, `and ${drawn.more} more`));
  if (drawn.bars) {
    const ends = drawn.ends.map((end) => html("bdi", { title: end }, end));
    parts.push(bars(drawn), html("div", { class: drawn.names ? "ends named" : "ends" }, ends));
  }
  return html("div", { class: "picture" }, parts);
}
