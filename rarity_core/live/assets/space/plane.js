// The square in which ROC space is drawn: its place in pixels, its grid and its axes.
import { chartLine, chartText, textMeasurer } from "../shared/chart.js";
import { svg } from "../shared/dom.js";
import { ZOOMS } from "./axes.js";

export const pathThrough = (spots) => `M${spots.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`).join("L")}`;

export function planeIn(surface, store) {
  const zoom = ZOOMS[store.view.zoom] ?? ZOOMS.whole;
  const axes = zoom.axes(store);
  const em = parseFloat(getComputedStyle(surface).fontSize) || 15;
  const left = 3.5 * em;
  const top = 7;
  const size = Math.max(120, Math.min(surface.clientWidth - left - em, surface.clientHeight - top - 2.1 * em));
  const frame = { left, top, right: left + size, bottom: top + size };
  const x = (rate) => left + axes.x.share(rate) * size;
  const y = (sensitivity) => frame.bottom - axes.y.share(sensitivity) * size;
  const spot = (rate, sensitivity) => ({ x: x(rate), y: y(sensitivity) });
  const widthOf = textMeasurer(surface, 0.82);
  return { zoom, axes, em, widthOf, size, isSmall: size < 400, frame, x, y, spot };
}

export function gridOf({ zoom, axes, em, size, frame, x, y }) {
  const { left, top, right, bottom } = frame;
  return [
    ...axes.x.ticks.flatMap(({ value, text }) => [
      chartLine(x(value), top, x(value), bottom, "grid"),
      chartText(x(value), bottom + em, text),
    ]),
    ...axes.y.ticks.flatMap(({ value, text }) => [
      chartLine(left, y(value), right, y(value), "grid"),
      chartText(left - 9, y(value) + 4, text, { "text-anchor": "end" }),
    ]),
    chartText(left + size / 2, bottom + 2 * em, zoom.title, { class: "title" }),
    chartText(0, 0, "Sensitivity (positives found)", {
      class: "title",
      transform: `translate(${left - 2.75 * em},${top + size / 2}) rotate(-90)`,
    }),
  ];
}

export function chanceLine(plane, rates) {
  const spots = rates.map((rate) => plane.spot(rate, rate));
  return svg("path", { d: pathThrough(spots), class: "guess" }, svg("title", {}, "Chance"));
}
