// The room for a chart in its surface, and its axes. Sizes are in pixels.
import { chartLine, chartText, textMeasurer } from "../shared/chart.js";

const TICK_SIZE = 0.82; // in em, as in shared/charts.css
const TITLE_SIZE = 0.88;
const WIDEST_SQUARE = 1.5;

/** The text, or as much of its start and its end as fits. */
export function fitted(text, room, widthOf) {
  const letters = [...text];
  let shown = text;
  for (let kept = letters.length - 1; kept > 1 && widthOf(shown) > room; kept--) {
    shown = `${letters.slice(0, Math.ceil(kept / 2)).join("")}…${letters.slice(-Math.floor(kept / 2)).join("")}`;
  }
  return shown;
}

/** With `isSquare` it is never higher than wide, nor much wider than high. `pixels([x, y])` takes the scales' values. */
export function frameOf(surface, { x, y, isSquare = false }) {
  const em = parseFloat(getComputedStyle(surface).fontSize) || 15;
  const widthOf = textMeasurer(surface, TICK_SIZE, 400);
  const measure = (text, size, weight) => 1.04 * widthOf(text, size, weight); // tabular figures are a little wider
  const left = Math.max(0, ...y.ticks.map(([, text]) => measure(text))) + 10 + (y.title ? 1.5 * em : 0);
  const top = 12;
  let width = Math.max(60, surface.clientWidth - left - 1.2 * em);
  let height = Math.max(60, surface.clientHeight - top - (x.title ? 2.9 : 1.6) * em);
  if (isSquare) [width, height] = [Math.min(width, WIDEST_SQUARE * height), Math.min(width, height)];
  const [right, bottom] = [left + width, top + height];
  const pixels = (values) => [left + x.at(values[0]) * width, bottom - y.at(values[1]) * height];
  return { x, y, em, measure, left, top, right, bottom, width, height, pixels };
}

/** The ticks whose texts have room. `reach(text)` is how far one extends on each side, as a share of the axis. */
function withRoom(ticks, reach) {
  let taken = -Infinity;
  return [...ticks]
    .sort(([a], [b]) => a - b)
    .filter(([at, text]) => {
      if (at - reach(text) < taken) return false;
      taken = at + reach(text);
      return true;
    });
}

export function axes({ x, y, em, measure, left, top, right, bottom, width, height }) {
  const title = (text, room) => fitted(text, room, (shown) => measure(shown, TITLE_SIZE));
  const across = withRoom(x.ticks, (text) => (measure(text) / 2 + 4) / width).flatMap(([at, text]) => {
    const place = left + at * width;
    const half = measure(text) / 2;
    const middle = Math.min(Math.max(place, half), right + 1.2 * em - half);
    return [chartLine(place, top, place, bottom, "grid"), chartText(middle, bottom + 1.2 * em, text)];
  });
  const up = withRoom(y.ticks, () => (0.6 * em) / height).flatMap(([at, text]) => [
    chartLine(left, bottom - at * height, right, bottom - at * height, "grid"),
    chartText(left - 7, bottom - at * height + 4, text, { "text-anchor": "end" }),
  ]);
  const turned = `translate(${em},${top + height / 2}) rotate(-90)`;
  return [
    ...across,
    ...up,
    x.title && chartText(left + width / 2, bottom + 2.5 * em, title(x.title, width + 2 * em), { class: "title" }),
    y.title && chartText(0, 0, title(y.title, height + 20), { class: "title", transform: turned }),
  ].filter(Boolean);
}
