// Writes each line's name beside it, in its colour. No name covers another.
import { chartLine, chartText } from "../shared/chart.js";
import { svg } from "../shared/dom.js";
import { boxAround, boxHolds, placeLabels, spotsAlong } from "../space/labels.js";
import { fitted } from "./axes.js";

const NAME_SIZE = 0.93; // in em, as in frame.css
const SPOTS_APART = 9;
const AMPLE_ROOM = 45; // a place this far from the other lines is as good as any
const STRETCHES = 5; // a name is tried on each of this many parts of its line
const ENDS = 0.1; // the share of a line, at each end, where its name does not go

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

/** In each stretch of a line, the spot that is clearest of the other lines, with what is lost by choosing it. */
function candidatesOf(own, others) {
  const gapAt = ({ x, y }) =>
    Math.sqrt(others.reduce((least, spot) => Math.min(least, (spot.x - x) ** 2 + (spot.y - y) ** 2), Infinity));
  const skipped = Math.floor(ENDS * own.length);
  const best = [];
  for (let place = skipped; place < own.length - skipped; place += 2) {
    const loss = 2 * Math.max(AMPLE_ROOM - gapAt(own[place]), 0) + 10 * Math.abs(place / own.length - 0.5);
    const stretch = Math.floor((STRETCHES * place) / own.length);
    if (!best[stretch] || loss < best[stretch].loss) best[stretch] = { spot: own[place], loss };
  }
  return best.filter(Boolean);
}

/** Null if the name has room nowhere. */
function bestPlace(size, candidates, frame, taken) {
  let best = null;
  for (const { spot, loss } of candidates) {
    const [place] = placeLabels([{ spot, ...size }], frame, { ...taken, marks: [...taken.marks, spot] });
    if (place && (!best || place.cost + loss < best.cost)) best = { ...place, spot, cost: place.cost + loss };
  }
  return best;
}

function nameElement(line, text, { spot, box, anchor, leader }, em) {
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
  const pointer = [
    chartLine(spot.x, spot.y, anchor.x, anchor.y, "leader"),
    svg("circle", { cx: spot.x, cy: spot.y, r: 2 }),
  ];
  const name = chartText((box.left + box.right) / 2, box.bottom - 0.33 * em, text);
  return svg("g", attributes, leader.length > 0 && pointer, name);
}

/**
 * `lines` have a `trace` of pixels, and may have a `name`, a `note` after it, a `colour` and `choose()`.
 * A line of one point is a mark. The first lines get the best places, and `reserved` boxes stay free.
 */
export function directNames(frame, lines, reserved = []) {
  const spots = lines.map((line) => spotsOf(line.trace, frame));
  const marks = spots.filter((own) => own.length === 1).flat();
  const taken = { marks, reserved: [...reserved], curves: spots.flat() };
  return lines.flatMap((line, index) => {
    if (!line.name) return [];
    const widthOf = (text) => frame.measure(text, NAME_SIZE, line.colour ? 650 : 400);
    const name = fitted(line.name, Math.max(0.35 * frame.width, 130), widthOf);
    const text = line.note ? `${name} ${line.note}` : name;
    const candidates = candidatesOf(spots[index], spots.filter((_, other) => other !== index).flat());
    const size = { width: widthOf(text), height: 1.3 * frame.em };
    const place = bestPlace(size, candidates, frame, {
      ...taken,
      marks: marks.filter((mark) => mark !== spots[index][0]),
    });
    if (!place) return [];
    marks.push(place.spot);
    taken.reserved.push(place.box, ...place.leader.map((spot) => boxAround(spot, 2)));
    return nameElement(line, text, place, frame.em);
  });
}
