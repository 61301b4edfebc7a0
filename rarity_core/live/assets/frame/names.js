// Writes each line's name beside it, in its colour. No name covers another.
import { chartLine, chartText } from "../shared/chart.js";
import { svg } from "../shared/dom.js";
import { boxHolds, placeLabels, spotsAlong } from "../space/labels.js";
import { fitted } from "./axes.js";

const NAME_SIZE = 0.93; // in em, as in frame.css
const SPOTS_APART = 9;
const AMPLE_ROOM = 45; // a place this far from the other lines is as good as any
const ENDS = 0.12; // the share of a line, at each end, where its name does not go

/** Spots about evenly apart along a line of pixels, inside the frame. */
function spotsOf(trace, frame) {
  const points = trace.filter((point) => point.every(Number.isFinite));
  const near = (value, low, high) => Math.min(Math.max(value, low - 2), high + 2);
  const spots = [];
  let last = null;
  for (const [x, y] of points) {
    const spot = { x: near(x, frame.left, frame.right), y: near(y, frame.top, frame.bottom) };
    if (last && Math.hypot(spot.x - last.x, spot.y - last.y) < SPOTS_APART / 2) continue;
    spots.push(...(last ? spotsAlong(last, spot, SPOTS_APART).slice(1) : [spot]));
    last = spot;
  }
  return spots.filter((spot) => boxHolds(frame, spot));
}

/** The spot of a line that is clearest of the others, and of the spots that other names point to. */
function clearestSpot(own, others, chosen) {
  const gapTo = (spots, { x, y }) =>
    Math.sqrt(spots.reduce((least, spot) => Math.min(least, (spot.x - x) ** 2 + (spot.y - y) ** 2), Infinity));
  const skipped = Math.floor(ENDS * own.length);
  let best = null;
  for (let place = skipped; place < own.length - skipped; place += 2) {
    const room = Math.min(gapTo(others, own[place]), AMPLE_ROOM) + Math.min(gapTo(chosen, own[place]), 80) / 4;
    const worth = room - 10 * Math.abs(place / own.length - 0.5);
    if (!best || worth > best.worth) best = { spot: own[place], worth };
  }
  return best?.spot;
}

/**
 * `lines` have a `trace` of pixels, and may have a `name`, a `note` after it, a `colour`, `isStrong` and `choose()`.
 * A line of one point is a mark. The first lines get the best places, and `reserved` boxes stay free.
 */
export function directNames(frame, lines, reserved = []) {
  const spots = lines.map((line) => spotsOf(line.trace, frame));
  const labels = [];
  lines.forEach((line, place) => {
    if (!line.name) return;
    const others = spots.filter((_, other) => other !== place).flat();
    const chosen = labels.map((label) => label.spot);
    const spot = clearestSpot(spots[place], others, chosen);
    const widthOf = (text) => frame.measure(text, NAME_SIZE, line.colour ? 650 : 400);
    const name = fitted(line.name, Math.max(0.35 * frame.width, 130), widthOf);
    const text = line.note ? `${name} ${line.note}` : name;
    if (spot) labels.push({ line, spot, text, width: widthOf(text), height: 1.3 * frame.em });
  });
  const marks = labels.map((label) => label.spot);
  const places = placeLabels(labels, frame, { marks, reserved, curves: spots.flat() });
  return labels.flatMap(({ line, spot, text }, place) => {
    if (!places[place]) return [];
    const { box, anchor, leader } = places[place];
    const attributes = {
      class: `line-name${line.colour ? " coloured" : ""}${line.choose ? " choice" : ""}`,
      style: line.colour && `--series: ${line.colour}`,
      "data-name": line.name,
      onpointerdown(event) {
        if (!line.choose) return;
        event.stopPropagation();
        line.choose();
      },
    };
    return svg(
      "g",
      attributes,
      leader.length > 0 && chartLine(spot.x, spot.y, anchor.x, anchor.y, "leader"),
      chartText((box.left + box.right) / 2, box.bottom - 0.33 * frame.em, text),
    );
  });
}
