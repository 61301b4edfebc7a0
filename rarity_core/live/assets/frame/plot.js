// A chart of lines with direct names, in which a drag moves the threshold.
import { chart } from "../shared/chart.js";
import { html, nearest, setAttributes, svg } from "../shared/dom.js";
import { boxAround } from "../space/labels.js";
import { axes, frameOf } from "./axes.js";
import { directNames } from "./names.js";

const MAGNET_PIXELS = 4;
const HALO = 15;

/** A line is broken where a point is not finite. */
export function pathOf(trace) {
  let isDrawing = false;
  return trace
    .map(([x, y]) => {
      const move = isDrawing ? "L" : "M";
      isDrawing = Number.isFinite(x) && Number.isFinite(y);
      return isDrawing ? `${move}${x.toFixed(1)},${y.toFixed(1)}` : "";
    })
    .join("");
}

/** Nothing of the children shows outside the frame. */
function cropped({ left, top, right, bottom }, children) {
  const id = `crop-${Math.random().toString(36).slice(2)}`;
  const outline = svg("path", { d: `M${left - 3},${top - 3}H${right + 3}V${bottom + 3}H${left - 3}Z` });
  return svg("g", { "clip-path": `url(#${id})` }, svg("clipPath", { id }, outline), children);
}

function lineElement({ trace, colour, kind = "" }) {
  return svg("path", {
    d: pathOf(trace),
    class: `line ${colour ? kind : `guide ${kind}`}`,
    style: colour && `--series: ${colour}`,
  });
}

function textBoxes(group, surface) {
  const { x, y } = surface.getBoundingClientRect();
  return [...group.querySelectorAll("text")].map((text) => {
    const box = text.getBoundingClientRect();
    return { left: box.left - x, top: box.top - y, right: box.right - x, bottom: box.bottom - y };
  });
}

export function handleAt(frame, [x, y], colour) {
  if (Number.isNaN(x) || Number.isNaN(y)) return "";
  const place = [Math.min(Math.max(x, frame.left), frame.right), Math.min(Math.max(y, frame.top), frame.bottom)];
  const circles = [svg("circle", { r: HALO, class: "halo" }), svg("circle", { r: 7.5 })];
  return svg("g", { class: "handle", transform: `translate(${place})`, style: `--series: ${colour}` }, circles);
}

/**
 * `describe()` is called for new data or a new size, and gives the scene, in the scales' values:
 *   label            what a screen reader calls the chart
 *   x, y, isSquare   as for `frameOf`
 *   lines            each with `points`, and perhaps a `kind` (active, thin, dashed, band) and what `directNames` takes.
 *                    A line without a `colour` is a grey guide, and a band's points go round it
 *   track            the active score's point at each of its rows: the handle rides on it. Optional
 *   isAcross         whether the pointer counts only from left to right
 *   magnets          rows of the track that a pointer snaps to
 *   rowAt(x, y, frame)   the row for a pointer at these pixels, if the nearest point of the track will not do
 *   stops            thresholds that need be no observed scores. `rowAt` then gives a place among these
 *   marks(frame)     more elements that stand still. Names keep off their texts, and off the boxes of `reserved(frame)`
 *   moving(frame)    elements that are made again at each move of the threshold
 */
export function plot(store, describe) {
  let [scene, frame, track] = [null, null, []];

  function rowAt(x, y) {
    if (scene.rowAt) return scene.rowAt(x, y, frame);
    if (!track.length) return store.index;
    const gap = (index) => Math.hypot(track[index][0] - x, scene.isAcross ? 0 : track[index][1] - y);
    return scene.magnets?.find((index) => gap(index) <= MAGNET_PIXELS) ?? nearest(track.length, gap);
  }
  function moveTo(row) {
    if (!scene.stops) store.moveTo(row);
    else if (scene.stops[row] !== store.threshold) store.setThreshold(scene.stops[row]);
  }
  const { surface, still, moving } = chart(store, "", rowAt, moveTo);

  return {
    surface,
    element: html("section", { class: "plot" }, surface),
    draw() {
      scene = describe();
      frame = frameOf(surface, scene);
      track = (scene.track ?? []).map(frame.pixels);
      const lines = scene.lines.map((line) => ({ ...line, trace: line.points.map(frame.pixels) }));
      const named = lines.filter((line) => line.kind !== "band");
      setAttributes(surface, { "data-drag": scene.isAcross ? "across" : scene.track || scene.rowAt ? "free" : "none" });
      setAttributes(surface.firstChild, { "aria-label": scene.label });
      const marks = svg("g", {}, scene.marks?.(frame) ?? []);
      still.replaceChildren(...axes(frame), cropped(frame, lines.map(lineElement).reverse()), marks);
      const reserved = [...textBoxes(marks, surface), ...(scene.reserved?.(frame) ?? [])];
      const [x, y] = track[store.index] ?? [];
      if (track.length) reserved.push(boxAround({ x, y }, HALO));
      still.append(...directNames(frame, named, reserved));
    },
    update() {
      const handle = track.length ? handleAt(frame, track[store.index], store.score.colour) : "";
      moving.replaceChildren(...(scene.moving?.(frame) ?? []), handle);
    },
  };
}

/** A chart with other parts in a column beside it, or below it on a narrow screen. */
export function beside(main, ...others) {
  const aside = html(
    "aside",
    {},
    others.map((part) => part.element),
  );
  return { element: html("div", { class: "beside" }, main.element, aside), children: [main, ...others] };
}
