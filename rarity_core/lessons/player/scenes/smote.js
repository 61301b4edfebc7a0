// Lesson 8: SMOTE step by step, and its variants. The rows and the variants' results come from fitted.py.
import { randomFrom, times } from "../random.js";
import { fill } from "../wording.js";
import { closest, commonRows, distance, label, mark, pairsOf, rareRows } from "./marks.js";

const SQUARE_RADIUS = 0.056; // a square of categories is 1/8 wide
const SEAT = 0.016;
const GOLDEN_ANGLE = 2.4;
const EDGE = 0.02;

function rowsIn({ course, state }) {
  const { rare, common } = course.fitted[`rows ${state.seed}`];
  return { rare: pairsOf(rare), common: pairsOf(common) };
}

function nearestTo(row, rows, count) {
  const others = rows.filter((other) => other !== row);
  return others.sort((a, b) => distance(a, row) - distance(b, row)).slice(0, count);
}

const newRow = (row, other, way) => row.map((at, axis) => at + way * (other[axis] - at));

function board({ labels }, { rare, common }, under, over, more) {
  const marks = [commonRows(common, labels), ...under, rareRows(rare, labels), ...over];
  return { kind: "plane", description: labels.rows, marks, ...more };
}

const rowPicker = (rare) => ({ pick: (at) => ({ row: closest(rare, at) + 1 }) });
const ring = (points, colour, name) => mark("ring", points, colour, { size: 2.8, name });

function neighbours(setting) {
  const { labels, state } = setting;
  const rows = rowsIn(setting);
  const row = rows.rare[state.row - 1];
  const near = nearestTo(row, rows.rare, state.neighbours);
  const spokes = near.map((other) => mark("thin", [row, other], "green"));
  const rings = [ring([row], "violet", labels.row), ring(near, "green", labels.neighbours)];
  return { pictures: [board(setting, rows, spokes, rings, rowPicker(rows.rare))], values: {} };
}

function between(setting) {
  const { labels, state } = setting;
  const rows = rowsIn(setting);
  const row = rows.rare[state.row - 1];
  const other = nearestTo(row, rows.rare, state.towards).at(-1);
  // From the figures as they are shown, so that a student who checks the formula gets the same.
  const [from, to] = [row, other].map((point) => point.map((at) => Math.round(100 * at) / 100));
  const [x, y] = newRow(from, to, state.way);
  const over = [
    ring([row], "violet", labels.row),
    ring([other], "green", labels.neighbour),
    mark("cross", [newRow(row, other, state.way)], "fp", { size: 2.8, name: labels.added }),
  ];
  return {
    pictures: [board(setting, rows, [mark("dashed", [row, other], "green")], over, rowPicker(rows.rare))],
    values: { row_x: from[0], row_y: from[1], other_x: to[0], other_y: to[1], new_x: x, new_y: y },
  };
}

function evened(setting) {
  const { labels, state, revealed } = setting;
  const rows = rowsIn(setting);
  const { rare, common } = rows;
  const random = randomFrom("smote", state.seed);
  const added = times(common.length - rare.length, (turn) => {
    const row = rare[turn % rare.length];
    return newRow(row, random.oneOf(...nearestTo(row, rare, state.neighbours)), random.share());
  });
  const isStray = (row) => nearestTo(row, [...rare, ...common], 5).filter((near) => common.includes(near)).length > 2;
  const strays = added.filter(isStray).length;
  const under = revealed ? [mark("cross", added, "fp", { size: 1.3, name: labels.added })] : [];
  const more = { labels: [label(rare.at(-1), labels.outlier)] };
  return { pictures: [board(setting, rows, under, [], more)], values: { strays }, answer: strays ? 0 : 1 };
}

/** Equal rows would hide each other. So those of one square of categories lie in a spiral around its centre. */
function sideBySide(rows) {
  const squares = new Map(rows.map((row) => [String(row), []]));
  for (const row of rows) squares.get(String(row)).push(row);
  return rows.map((row) => {
    const equals = squares.get(String(row));
    const seat = equals.indexOf(row);
    const reach = Math.sqrt(seat) * Math.min(SEAT, SQUARE_RADIUS / Math.sqrt(equals.length));
    return [row[0] + reach * Math.cos(GOLDEN_ANGLE * seat), row[1] + reach * Math.sin(GOLDEN_ANGLE * seat)];
  });
}

/** SVM-SMOTE also puts rows beyond the real ones. All variants share one frame, which holds every new row. */
function framing({ course, lesson, state }) {
  const added = lesson.controls.variant.values.flatMap((key) => course.fitted[`variant ${key} ${state.seed}`].added);
  const [low, high] = [Math.min(0, Math.min(...added) / 1000 - EDGE), Math.max(1, Math.max(...added) / 1000 + EDGE)];
  return (row) => row.map((at) => (at - low) / (high - low));
}

function afterVariant(setting, key) {
  const { course, labels, state } = setting;
  const { rare, common } = rowsIn(setting);
  const result = course.fitted[`variant ${key} ${state.seed}`];
  const real = result.rows ? pairsOf(result.rows) : [...rare, ...common];
  const all = [...real, ...pairsOf(result.added)];
  const places = (key === "smoten" ? sideBySide(all) : all).map(framing(setting));
  const before = places.slice(0, real.length);
  const isKept = (row) => !result.removed.includes(before.indexOf(row));
  const rows = { rare: before.slice(0, rare.length).filter(isKept), common: before.slice(rare.length).filter(isKept) };
  const added = mark("cross", places.slice(real.length), "fp", { size: 1.3, name: labels.added });
  const removed = mark(
    "x",
    result.removed.map((place) => before[place]),
    "fn",
    { size: 1.6, name: labels.removed },
  );
  const values = { name: setting.nameOf("variant", key), added: added.points.length, removed: removed.points.length };
  const more = { title: values.name, description: fill(labels.after, values) };
  return { picture: board(setting, rows, [added], [removed], more), values };
}

function variant(setting) {
  const { picture, values } = afterVariant(setting, setting.state.variant);
  return { pictures: [picture], values, says: setting.state.variant };
}

function nine(setting) {
  return {
    pictures: setting.lesson.controls.variant.values.map((key) => afterVariant(setting, key).picture),
    values: {},
  };
}

export const SMOTE_SCENES = { neighbours, between, evened, variant, nine };
