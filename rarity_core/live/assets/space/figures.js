// What is drawn for each method: its curve, its default point, the arrow to that point, and its name.
import { chartLine, chartText } from "../shared/chart.js";
import { svg } from "../shared/dom.js";
import { boxHolds, placeLabels, spotsAlong } from "./labels.js";
import { markOf, seriesStyle } from "./marks.js";
import { pathThrough } from "./plane.js";

const PIXELS_FOR_A_NAME = 44; // of the plot's side; more names than that allows would hide the curves
const SHORTEST_ARROW = 20;
const SAME_SPOT = 4;
const MOST_ARROWS_AVOIDED = 8; // with more methods, the arrows are too faint to matter

/** It stops short of every one of the `marks`, so that its head shows. Points that nearly touch get none. */
function arrowBetween(from, to, marks) {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const isCovered = (length) => {
    const tip = { x: from.x + length * Math.cos(angle), y: from.y + length * Math.sin(angle) };
    return marks.some((mark) => Math.hypot(mark.x - tip.x, mark.y - tip.y) < 10);
  };
  let length = Math.hypot(to.x - from.x, to.y - from.y);
  while (length >= SHORTEST_ARROW && isCovered(length)) length -= 2;
  if (length < SHORTEST_ARROW) return null;
  return svg(
    "g",
    { class: "arrow", transform: `translate(${from.x},${from.y}) rotate(${(angle * 180) / Math.PI})` },
    svg("line", { x1: 11, x2: length - 7 }),
    svg("path", { d: `M${length},0l-9,-3.7v7.4Z` }),
  );
}

function methodFigure(method, store, plane) {
  const spotOf = ({ point }) => plane.spot(point.fpr, point.sensitivity);
  const spot = spotOf(method);
  const heights = store.data.rates.map((rate, index) => plane.spot(rate, method.sensitivity[index]));
  const curve = [plane.spot(0, 0), ...heights];
  const group = (...children) => svg("g", { style: seriesStyle(method) }, children);
  const lines = group(
    svg("path", { class: "mean-curve", "data-curve": method.key, d: pathThrough(curve) }),
    store.untreated && arrowBetween(spotOf(store.untreated), spot, store.methods.map(spotOf)),
  );
  const point = group(
    svg(
      "g",
      { "data-point": method.key, transform: `translate(${spot.x},${spot.y})` },
      svg("circle", { class: "ring", r: 12 }),
      markOf(method),
    ),
  );
  const name = group();
  for (const layer of [lines, point, name]) {
    layer.classList.toggle("untreated", method === store.untreated);
    layer.classList.toggle("twin", method.same_curve);
  }
  return { method, spot, curve, lines, point, name, nameBox: null };
}

/** Evenly spaced spots on the part of a curve that is in view. */
function curveSpots(curve, frame) {
  const spots = [];
  for (let index = 1; index < curve.length; index++) {
    if (!boxHolds(frame, curve[index - 1]) && !boxHolds(frame, curve[index])) continue;
    for (const spot of spotsAlong(curve[index - 1], curve[index], 5)) {
      const last = spots.at(-1);
      if (!last || Math.hypot(spot.x - last.x, spot.y - last.y) >= 8) spots.push(spot);
    }
  }
  return spots;
}

/** Who gets a name when there is not room for all: the untreated model, then the points that stand most alone. */
function namingOrder(figures, store) {
  const room = (figure) => {
    if (figure.method === store.untreated) return Number.MAX_VALUE;
    const others = figures.filter((other) => other !== figure);
    return Math.min(...others.map(({ spot }) => Math.hypot(spot.x - figure.spot.x, spot.y - figure.spot.y)));
  };
  const rooms = new Map(figures.map((figure) => [figure, room(figure)]));
  return [...figures].sort((a, b) => rooms.get(b) - rooms.get(a));
}

/** What a name had better not cover: the first curve, the line at the present rate, and the arrows. */
function lineSpots(figures, store, { frame, x }) {
  const [first, ...others] = figures;
  const upright = [frame.top, frame.bottom].map((y) => ({ x: x(store.rate), y }));
  const arrows = store.untreated ? others.slice(0, MOST_ARROWS_AVOIDED).map(({ spot }) => [first.spot, spot]) : [];
  return [first.curve, upright, ...arrows].flatMap((line) => curveSpots(line, frame));
}

/** Recalibration keeps a method's decisions, so the two marks lie on each other. This finds the recalibrated one. */
const twinOf = ({ method, spot }, figures) =>
  figures.find(
    (other) =>
      other.method.key === `${method.key}+recalibrate` &&
      Math.hypot(other.spot.x - spot.x, other.spot.y - spot.y) < SAME_SPOT,
  );

/** A name is whole or absent. Pointing at a mark shows an absent one. */
function addNames(figures, store, plane, reserved) {
  const twins = new Map(figures.map((figure) => [figure, twinOf(figure, figures)]));
  const textOf = (figure) => figure.method.name + (twins.get(figure) ? ", also recalibrated" : "");
  const obstacles = {
    marks: figures.map((figure) => figure.spot),
    reserved,
    curves: lineSpots(figures, store, plane),
  };
  const placed = (named) => {
    const labels = named.map((figure) => ({
      spot: figure.spot,
      width: plane.widthOf(textOf(figure)) + 4,
      height: 1.2 * plane.em,
    }));
    const places = placeLabels(labels, plane.frame, obstacles);
    return new Map(named.map((figure, order) => [figure, places[order]]));
  };
  const most = Math.floor(plane.size / PIXELS_FOR_A_NAME);
  const sharers = new Set(twins.values());
  const apart = figures.filter((figure) => !sharers.has(figure));
  const named = namingOrder(apart, store).slice(0, most);
  const chosen = figures.find((figure) => figure.method === store.chosen);
  let places = placed(named);
  // The chosen method jumps the queue only if it must, so that names stay put as one method after another is chosen.
  if (!places.get(chosen)) places = placed([...new Set([named[0], chosen, ...named])]);
  for (const [figure, place] of places) {
    if (!place) continue;
    const { box, anchor, leader } = place;
    figure.nameBox = box;
    if (leader.length) figure.name.append(chartLine(figure.spot.x, figure.spot.y, anchor.x, anchor.y, "leader"));
    figure.name.append(
      chartText((box.left + box.right) / 2, box.bottom - 0.33 * plane.em, textOf(figure), { class: "point-name" }),
    );
  }
}

/** One figure for each method. Names keep out of the `reserved` boxes. */
export function methodFigures(store, plane, reserved) {
  const figures = store.methods.map((method) => methodFigure(method, store, plane));
  addNames(figures, store, plane, reserved);
  return figures;
}
