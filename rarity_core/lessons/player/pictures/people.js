// One dot for each person: piled up by score, or sorted into the cells of the confusion matrix.
// Both pictures keep the dots in the same order, so that they glide from one into the other.
import { times } from "../random.js";
import { node } from "../view.js";
import { figureText } from "../wording.js";
import { canvas, clamp, round, rule, text } from "./parts.js";

/** The ill are round and the healthy square, so that colour is not the only cue. */
export function dots(people, places, radius) {
  const size = round(0.9 * radius);
  const shapes = people.map(({ isIll, outcome }, person) =>
    node("rect.person", {
      class: outcome,
      x: -size,
      y: -size,
      width: 2 * size,
      height: 2 * size,
      rx: isIll ? size : 0.3 * size,
      style: `transform: translate(${round(places[person][0])}px, ${round(places[person][1])}px)`,
    }),
  );
  return node("g", {}, shapes);
}

/** The threshold. One that can be dragged has a grip. */
export const cutLine = (x, top, bottom, em, hasGrip) => [
  rule(x, top, x, bottom, "cut"),
  hasGrip &&
    node(
      "g.grip",
      { transform: `translate(${round(x)},${round(top - 0.3 * em)}) scale(${round(em / 14)})` },
      node("rect", { x: -15, y: -10, width: 30, height: 20, rx: 10 }),
      node("path", { d: "M-4,-4L-8,0L-4,4M4,-4L8,0L4,4" }),
    ),
];

/** Each dot's height: as low as it can lie without touching an earlier dot of its class. */
function heightsOf(people, across, radius) {
  const laid = [];
  for (const { score, isIll } of people) {
    const x = across(score);
    const near = laid.filter((other) => other.isIll === isIll && Math.abs(other.x - x) < 2 * radius - 0.01);
    let height = 0;
    while (near.some((other) => other.height === height)) height += 1;
    laid.push({ x, isIll, height });
  }
  return laid.map((dot) => dot.height);
}

/** The largest dots for which both piles fit. */
function pileUp(people, across, room, largest) {
  const order = [...people].sort((a, b) => a.score - b.score);
  for (let radius = largest; ; radius *= 0.93) {
    const heights = heightsOf(order, across, radius);
    const tallest = (isIll) => 1 + Math.max(...heights.filter((_, place) => order[place].isIll === isIll));
    const [up, down] = [2 * radius * tallest(true), 2 * radius * tallest(false)];
    if (up + down <= room || radius < 1) {
      return { radius, up, down, heights: people.map((person) => heights[order.indexOf(person)]) };
    }
  }
}

export function piles(picture, box, change, labels) {
  const { people, range, threshold, counts, classes } = picture;
  const { width, height, em, isThumbnail } = box;
  const side = 0.6 * em;
  const across = (score) => side + ((score - range[0]) / (range[1] - range[0])) * (width - 2 * side);
  const [top, bottom] = [1.6 * em, height - 2.5 * em];
  const caption = 1.7 * em;
  const room = bottom - top - 2 * caption - 6;
  const { radius, up, down, heights } = pileUp(people, across, room, width / 70);
  const middle = top + caption + 3 + up + (room - up - down) / 2;
  const places = people.map(({ score, isIll }, person) => {
    return [across(score), middle + (isIll ? -1 : 1) * (2 + radius * (1 + 2 * heights[person]))];
  });
  // Half a step to the left, so that the dots exactly at the threshold lie on its flagged side.
  const cut = clamp(threshold === null ? width : across(threshold - 0.05), side, width - side);
  const count = (cell, x, y, anchor) =>
    node(
      "text.count",
      { class: cell, x: round(x), y: round(y), "text-anchor": anchor },
      node("tspan", { "data-cell": cell }, figureText(counts[cell])),
      ` ${counts[cell] === 1 ? labels[`one_${cell}`] : labels[cell].toLowerCase()}`,
    );
  const scoreAt = (x) =>
    clamp(range[0] + ((x - side) / (width - 2 * side)) * (range[1] - range[0]) + 0.05, range[0], range[1]);
  const every = width / (range[1] - range[0]) < 2 * em ? 2 : 1;
  const ticks = times(range[1] - range[0] + 1, (step) => range[0] + step).filter((at) => at % every === 0);
  return canvas(
    box,
    picture.description,
    picture.pick && !isThumbnail && ((x) => change(picture.pick(scoreAt(x)))),
    node(
      "g",
      { key: "piles" },
      node("rect.paper", { x: side, y: top, width: width - 2 * side, height: bottom - top, rx: 4 }),
      node("rect.shade", { x: round(cut), y: top, width: round(width - side - cut), height: bottom - top }),
      rule(side, middle, width - side, middle, "base"),
      text(side, top - 0.5 * em, `← ${labels.not_flagged}`, { class: "tick", "text-anchor": "start" }),
      text(width - side, top - 0.5 * em, `${labels.flagged} →`, { class: "tick", "text-anchor": "end" }),
      ticks.map((at) => text(across(at), bottom + 1.05 * em, figureText(at), { class: "tick" })),
      text(width / 2, bottom + 2.2 * em, labels.score),
    ),
    dots(people, places, radius),
    node(
      "g",
      { key: "piles" },
      text(width - 2 * side, middle - 0.5 * em, classes[0], { class: "label", "text-anchor": "end" }),
      text(width - 2 * side, middle + 1.2 * em, classes[1], { class: "label", "text-anchor": "end" }),
      cutLine(cut, top, bottom, em, Boolean(picture.pick)),
      count("fn", 2 * side, top + 1.45 * em, "start"),
      count("tp", width - 2 * side, top + 1.45 * em, "end"),
      count("tn", 2 * side, bottom - 0.6 * em, "start"),
      count("fp", width - 2 * side, bottom - 0.6 * em, "end"),
    ),
  );
}

const CELLS = { tp: [0, 0], fp: [1, 0], fn: [0, 1], tn: [1, 1] };

/** The true classes are the columns, as on every page of Rarity Lab. With `only`, the other cells fade. */
export function matrix(picture, box, change, labels) {
  const { people = [], counts, classes, only } = picture;
  const { width, height, em, isThumbnail } = box;
  const [left, top, gap] = isThumbnail ? [0, 0, 4] : [1.7 * em, 1.7 * em, 0.4 * em];
  const cellWidth = (width - left - gap) / 2;
  const cellHeight = (height - top - gap) / 2;
  const corner = (cell) => [left + CELLS[cell][0] * (cellWidth + gap), top + CELLS[cell][1] * (cellHeight + gap)];
  const isNarrow = cellWidth < 14 * em;
  const [inset, heading] = isThumbnail ? [5, 5] : [0.6 * em, (isNarrow ? 2.2 : 2.7) * em];
  const ill = people.filter((person) => person.isIll).length;
  const fullest = Math.max(ill, people.length - ill, 1);
  const [roomAcross, roomDown] = [cellWidth - 2 * inset, cellHeight - heading - inset];
  let columns = 1;
  while (columns < fullest && (Math.ceil(fullest / columns) * roomAcross) / columns > roomDown) columns += 1;
  const pitch = roomAcross / columns;
  // In a cell, those furthest from the threshold come first. So only the last dots move when it does.
  const depth = ({ score, outcome }) => (outcome.endsWith("p") ? -score : score);
  const filled = { tp: 0, fp: 0, fn: 0, tn: 0 };
  const seats = new Map([...people].sort((a, b) => depth(a) - depth(b)).map((each) => [each, filled[each.outcome]++]));
  const places = people.map((person) => {
    const [x, y] = corner(person.outcome);
    const seat = seats.get(person);
    return [x + inset + ((seat % columns) + 0.5) * pitch, y + heading + (Math.floor(seat / columns) + 0.5) * pitch];
  });

  function words(cell) {
    const [x, y] = corner(cell);
    const number = figureText(counts[cell]);
    const name = isNarrow && people.length ? cell.toUpperCase() : `${labels[cell]} (${cell.toUpperCase()})`;
    if (!people.length) {
      return [
        text(x + cellWidth / 2, y + cellHeight / 2, number, { class: "huge", "data-cell": cell }),
        text(x + cellWidth / 2, y + cellHeight / 2 + 1.6 * em, name),
      ];
    }
    const line = y + heading - 0.7 * em;
    return [
      text(x + cellWidth - inset, line, number, { class: "big", "data-cell": cell, "text-anchor": "end" }),
      text(x + inset, line - 0.1 * em, name, { class: "title", "text-anchor": "start" }),
    ];
  }
  const cells = Object.keys(CELLS).map((cell) => {
    const [x, y] = corner(cell).map(round);
    return node("g", { class: only && !only.includes(cell) && "faded" }, [
      node("rect.cell", {
        class: only?.includes(cell) ? `${cell} chosen` : cell,
        x: x + 1,
        y: y + 1,
        width: round(cellWidth - 2),
        height: round(cellHeight - 2),
        rx: 8,
      }),
      !isThumbnail && words(cell),
    ]);
  });
  const headings = [0, 1].map((place) => [
    text(left + cellWidth / 2 + place * (cellWidth + gap), 1.1 * em, classes[place], { class: "title" }),
    text(0, 0, place ? labels.not_flagged : labels.flagged, {
      class: "title",
      transform: `translate(${round(1.1 * em)},${round(top + cellHeight / 2 + place * (cellHeight + gap))}) rotate(-90)`,
    }),
  ]);
  const shown = people.map((each) =>
    only && !only.includes(each.outcome) ? { ...each, outcome: `${each.outcome} faded` } : each,
  );
  return canvas(
    box,
    picture.description,
    null,
    node("g", { key: "matrix" }, cells, !isThumbnail && headings),
    dots(shown, places, 0.45 * pitch),
  );
}
