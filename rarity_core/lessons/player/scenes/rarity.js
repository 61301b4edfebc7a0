// Lesson 7: a rare class in two clusters, and the tree that learns it.
import { randomFrom, times } from "../random.js";
import { fill } from "../wording.js";
import { commonRows, distance, mark, rareRows } from "./marks.js";
import { growTree, leafAt, leavesOf } from "./tree.js";

const SMALL = 5; // training rows in a small disjunct, at most (Holte, Acker and Porter 1989)
const NEW_ROWS = 20000;
const CLUSTERS = [
  { name: "1", usual: [0.3, 0.65], radius: 0.14 },
  { name: "2", usual: [0.78, 0.25], radius: 0.07 },
];

function clustersIn(state) {
  return CLUSTERS.map(({ name, usual, radius }) => {
    const centre = state.place(name, usual).map((at) => Math.min(Math.max(at, radius), 1 - radius));
    return { name, radius, centre };
  });
}

/** Each kind of row has its own random numbers, so that the others stay still when one changes. */
function drawRows(state, clusters, count, purpose) {
  const rare = Math.max(2, Math.round(count * state.share));
  const inSecond = Math.max(1, Math.round(rare * state.case));
  const rows = clusters.flatMap(({ name, centre, radius }, place) => {
    const random = randomFrom(purpose, name, state.seed);
    return times(place ? inSecond : rare - inSecond, () => {
      const angle = 2 * Math.PI * random.share();
      const reach = radius * Math.sqrt(random.share());
      return {
        cluster: name,
        isRare: true,
        at: [centre[0] + reach * Math.cos(angle), centre[1] + reach * Math.sin(angle)],
      };
    });
  });
  const random = randomFrom(purpose, "common", state.seed);
  while (rows.length < count) {
    const row = { at: [random.share(), random.share()], luck: random.share(), isRare: false };
    if (clusters.every(({ centre, radius }) => distance(centre, row.at) > radius)) rows.push(row);
  }
  return rows;
}

const shareOf = (rows, passes) => rows.filter(passes).length / rows.length;

function testedOnNewRows(tree, state, clusters) {
  const rows = drawRows(state, clusters, NEW_ROWS, "new");
  for (const row of rows) row.leaf = leafAt(tree, row.at);
  const flagged = rows.filter((row) => row.leaf.flags);
  const foundIn = (name) =>
    shareOf(
      rows.filter((row) => row.cluster === name),
      (row) => row.leaf.flags,
    );
  const wrongOf = (isSmall) =>
    shareOf(
      flagged.filter((row) => row.leaf.size <= SMALL === isSmall),
      (row) => !row.isRare,
    );
  return {
    found: shareOf(
      rows.filter((row) => row.isRare),
      (row) => row.leaf.flags,
    ),
    found_1: foundIn("1"),
    found_2: foundIn("2"),
    precision: shareOf(flagged, (row) => row.isRare),
    large_wrong: wrongOf(false),
    small_wrong: wrongOf(true),
  };
}

function experiment({ labels, state }, hasTree) {
  const clusters = clustersIn(state);
  const rows = drawRows(state, clusters, state.rows, "training");
  for (const row of rows) if (!row.cluster && row.luck < state.noise) row.isRare = true;
  const placesOf = (passes) => rows.filter(passes).map((row) => row.at);
  const countIn = (name) => rows.filter((row) => row.cluster === name).length;
  const values = { rows: rows.length, common: countIn(undefined), in_1: countIn("1"), in_2: countIn("2") };
  const marks = [];
  if (hasTree) {
    const tree = growTree(rows);
    const boxesOf = (passes) =>
      leavesOf(tree)
        .filter((leaf) => leaf.flags && passes(leaf))
        .map((leaf) => leaf.box);
    marks.push(
      mark(
        "box",
        boxesOf((leaf) => leaf.size > SMALL),
        "tp",
        { name: labels.large },
      ),
      mark(
        "box",
        boxesOf((leaf) => leaf.size <= SMALL),
        "fp",
        { name: fill(labels.small, { small_size: SMALL }) },
      ),
    );
    Object.assign(values, testedOnNewRows(tree, state, clusters));
  }
  const crowding = rows.length > 800 ? 0.6 : 1;
  marks.push(
    ...clusters.map(({ centre, radius }) => mark("region", [centre], "tp", { radius })),
    {
      ...commonRows(
        placesOf((row) => !row.isRare),
        labels,
      ),
      size: 0.65 * crowding,
    },
    {
      ...rareRows(
        placesOf((row) => row.cluster),
        labels,
      ),
      size: 1.4 * crowding,
    },
  );
  if (state.noise)
    marks.push(
      mark(
        "x",
        placesOf((row) => row.isRare && !row.cluster),
        "fn",
        { name: labels.noise, size: 1.4 },
      ),
    );
  const plane = {
    kind: "plane",
    description: fill(labels.rows, values),
    marks,
    handles: Object.fromEntries(clusters.map(({ name, centre }) => [name, centre])),
    // Beside its cluster, a handle hides none of the rows.
    handleShifts: Object.fromEntries(
      clusters.map(({ name, centre, radius }) => [name, (centre[1] > 0.75 ? -1 : 1) * (radius + 0.04)]),
    ),
  };
  return { pictures: [plane], values };
}

const clusters = (setting) => experiment(setting, false);

function learned(setting) {
  const scene = experiment(setting, setting.revealed);
  const gap = scene.values.found_1 - scene.values.found_2;
  return { ...scene, answer: [gap <= -0.03, gap >= 0.03, true].indexOf(true) };
}

/** Beside the slider's step before, since more rows help on average, but not at every step. */
function growingData(setting) {
  const { lesson, state } = setting;
  const scene = experiment(setting, true);
  const fewer_rows = lesson.controls.rows.values.findLast((rows) => rows < state.rows);
  if (!fewer_rows) return scene;
  const found_before = experiment({ ...setting, state: { ...state, rows: fewer_rows } }, true).values.found;
  const isBetter = Math.round(100 * scene.values.found) > Math.round(100 * found_before);
  return { ...scene, values: { ...scene.values, fewer_rows, found_before }, says: isBetter ? "better" : "not_better" };
}

function noisy(setting) {
  const scene = experiment(setting, true);
  const gap = scene.values.small_wrong - scene.values.large_wrong;
  if (Number.isNaN(gap)) return { ...scene, says: "one_kind" };
  return { ...scene, says: gap > 0.01 ? "small_worse" : "small_not_worse" };
}

export const RARITY_SCENES = { clusters, learned, growingData, noisy };
