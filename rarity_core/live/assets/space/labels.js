// Finds room for each point's name. A box is { left, top, right, bottom } and a spot is { x, y }, in pixels.

const LABEL_DIRECTIONS = Array.from({ length: 24 }, (_, step) => (step * Math.PI) / 12);
const BESIDE = 11; // a name this far from its point needs no line to it
const LABEL_DISTANCES = [BESIDE, 24, 38, 54, 72, 92, 115, 145];
const MARK_ROOM = 8;
const COVERING_COST = 30; // in pixels of distance, for each spot of a curve under a name
const CROSSING_COST = 5; // for each spot of its line that lies on another mark
const LEFTWARD_COST = 8; // the free room is usually to the right of the curves
const DOUBT_COST = 45; // for a name so near to another mark that it could be taken for that one's

export const boxAround = ({ x, y }, reach) => ({
  left: x - reach,
  top: y - reach,
  right: x + reach,
  bottom: y + reach,
});
export const boxHolds = (box, { x, y }) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
const widened = (box, by) => ({
  left: box.left - by,
  top: box.top - by,
  right: box.right + by,
  bottom: box.bottom + by,
});
const boxesMeet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const liesWithin = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;

/** Spots along a line, both ends included, at most `apart` from each other. */
export function spotsAlong(from, to, apart) {
  const steps = Math.max(1, Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / apart));
  return Array.from({ length: steps + 1 }, (_, step) => ({
    x: from.x + ((to.x - from.x) * step) / steps,
    y: from.y + ((to.y - from.y) * step) / steps,
  }));
}

/** The box that touches `anchor`, on the side away from the point. */
function labelPlace({ spot, width, height }, angle, distance) {
  const lean = (part) => Math.min(Math.max(3 * part, -1), 1);
  const anchor = { x: spot.x + distance * Math.cos(angle), y: spot.y + distance * Math.sin(angle) };
  const left = anchor.x + ((lean(Math.cos(angle)) - 1) * width) / 2;
  const top = anchor.y + ((lean(Math.sin(angle) / 2) - 1) * height) / 2;
  return { anchor, box: { left, top, right: left + width, bottom: top + height } };
}

function bestLabelPlace(label, frame, taken) {
  const isFree = (box) =>
    liesWithin(box, frame) &&
    !taken.marks.some((mark) => boxesMeet(box, mark)) &&
    !taken.names.some((name) => boxesMeet(box, name)) &&
    !taken.leaders.some((spot) => boxHolds(box, spot));
  const neighbours = taken.marks.filter((mark) => !boxHolds(mark, label.spot));
  const isInCrowd = taken.marks.filter((mark) => boxesMeet(mark, boxAround(label.spot, BESIDE))).length > 1;
  let best = null;
  for (const distance of LABEL_DISTANCES) {
    if (best && best.cost <= distance) break;
    if (isInCrowd && distance === BESIDE) continue;
    for (const angle of LABEL_DIRECTIONS) {
      const { anchor, box } = labelPlace(label, angle, distance);
      if (!isFree(box)) continue;
      const leader = distance === BESIDE ? [] : spotsAlong(label.spot, anchor, 4);
      if (leader.some((spot) => taken.names.some((name) => boxHolds(name, spot)))) continue;
      const covered = taken.curves.filter((spot) => boxHolds(box, spot)).length;
      const crossed = leader.filter((spot) => neighbours.some((mark) => boxHolds(mark, spot))).length;
      const isByAnother = neighbours.some((mark) => boxesMeet(widened(box, BESIDE), mark));
      const doubt = isByAnother ? DOUBT_COST : 0;
      const cost =
        distance + COVERING_COST * covered + CROSSING_COST * crossed + doubt + LEFTWARD_COST * (1 - Math.cos(angle));
      if (!best || cost < best.cost) best = { box, anchor, leader, cost };
    }
  }
  return best;
}

/**
 * Gives each of `labels` ({ spot, width, height }) a place, first come first served, or null if there is none.
 * A name never covers a mark, another name or a `reserved` box, and keeps off the spots of `curves` where it can.
 */
export function placeLabels(labels, frame, { marks, reserved, curves }) {
  const taken = { marks: marks.map((spot) => boxAround(spot, MARK_ROOM)), names: [...reserved], leaders: [], curves };
  return labels.map((label) => {
    const place = bestLabelPlace(label, frame, taken);
    if (place) {
      taken.names.push(place.box);
      taken.leaders.push(...place.leader);
    }
    return place;
  });
}
