// A scene, as frame/plot.js describes it, for each kind of curve. `sent` is from live/charts/curves.py.
import { linearScale, logScale, percentText, shareScale } from "../../frame/scales.js";
import { pathOf, plot } from "../../frame/plot.js";
import { assumedText } from "../../panel/metrics.js";
import { precisionRecallPlane, rocPlane } from "../../panel/planes.js";
import { savingPlane } from "../../panel/saving.js";
import { nearest, svg } from "../../shared/dom.js";
import { metricValue } from "../../shared/formula.js";
import { caseNoun, jobWords } from "../../shared/job.js";
import { byThresholdScene } from "./by_threshold.js";

const MOST_DOTS = 40; // a score with no more cut-offs shows each as a dot
const HIGHEST_COST = 0.55;

const paired = ([xs, ys]) => xs.map((x, index) => [x, ys[index]]);
const guide = (name, ...points) => ({ name, points });
const withPrevalence = (store, title, key) => `${title} ${assumedText(store, store.metric(key))}`.trim();

/** A line for each score that is drawn. The active one is first, and so on top. */
function scoreLines(store, sent, pointsOf) {
  const others = sent.only_active ? [] : store.scores.filter((score) => score !== store.score);
  return [store.score, ...others].map((score) => ({
    points: pointsOf(score),
    name: score.name,
    colour: score.colour,
    kind: score === store.score ? "active" : "",
    choose: score === store.score ? undefined : () => store.change({ score: store.scores.indexOf(score) }),
  }));
}

function dots(frame, points, attributes) {
  return points.map(frame.pixels).map(([cx, cy]) => svg("circle", { cx, cy, ...attributes }));
}

const cutoffDots = (frame, track, { colour }) =>
  track.length > MOST_DOTS ? [] : dots(frame, track, { r: 3.5, fill: colour });

const sentLines = (sent) => (sent.lines ?? []).map((line) => ({ ...line, points: paired(line.points) }));

const scalesOf = (plane) => ({ x: shareScale(plane.axes[0], plane.ticks), y: shareScale(plane.axes[1], plane.yTicks) });

function rocScene(store, sent) {
  const plane = rocPlane(store);
  const { score } = store;
  const track = plane.trace(score);
  const curveOf = (each) => (each.mean_curve ? paired(each.mean_curve) : plane.trace(each));
  const readers = (score.reader_curves ?? []).map((curve) => ({
    points: paired(curve),
    colour: score.colour,
    kind: "thin reader",
  }));
  const given = sentLines(sent);
  const typed = given.filter((line) => line.points.length === 1).map((line) => line.points[0]);
  return {
    label: "ROC curves",
    ...scalesOf(plane),
    isSquare: true,
    lines: [...scoreLines(store, sent, curveOf), ...given, ...readers, guide("Chance", [0, 0], [1, 1])],
    track,
    marks: (frame) => [...cutoffDots(frame, track, score), ...dots(frame, typed, { r: 5.5, class: "typed" })],
  };
}

function precisionScene(store, sent) {
  const plane = precisionRecallPlane(store);
  // Precision starts level with its first step.
  const traceOf = (score) => plane.trace(score).map((point, index, all) => (index ? point : [0, all[1][1]]));
  const stepsOf = (score) =>
    traceOf(score).flatMap(([x, y], index, all) => [
      [all[Math.max(index - 1, 0)][0], y],
      [x, y],
    ]);
  const track = traceOf(store.score);
  const { prevalence } = store;
  return {
    label: "Precision against recall",
    ...scalesOf(plane),
    y: shareScale(withPrevalence(store, plane.axes[1], "ppv"), plane.yTicks),
    isSquare: true,
    lines: [...scoreLines(store, sent, stepsOf), guide(ofActive(store, "Chance"), [0, prevalence], [1, prevalence])],
    track,
    marks: (frame) => cutoffDots(frame, track, store.score),
  };
}

/** The name of a guide that depends on the prevalence, which differs between scores with gaps. */
function ofActive({ data, view, score }, name) {
  return data.have_same_rows || view.assumptions.prevalence !== null ? name : `${name}, for ${score.name}`;
}

function savingScene(store, sent) {
  const plane = savingPlane(store);
  return {
    label: "Net saving against alerts",
    ...scalesOf(plane),
    lines: [...scoreLines(store, sent, plane.trace), guide("", [0, plane.baseline], [1, plane.baseline])],
    track: plane.trace(store.score),
    isAcross: true,
    magnets: plane.magnets,
    marks: (frame) => plane.marks(frame.pixels),
  };
}

/** The share of cases that each row flags, and the share of positives that it finds. */
function gainsOf(store, score) {
  const flagged = store.metric("flagged");
  return score.tp.map((tp, index) => [
    metricValue(flagged, score.counts(index), store.view.assumptions) / (score.positives + score.negatives),
    tp / score.positives,
  ]);
}

const flaggedTitle = (store) => withPrevalence(store, `Share of ${caseNoun(store.data)} flagged`, "flagged");

function gainScene(store, sent) {
  return {
    label: "Gain curves",
    x: linearScale(flaggedTitle(store), 0, 1, percentText),
    y: linearScale(`Share of positives ${jobWords(store).found}`, 0, 1, percentText),
    isSquare: true,
    lines: [
      ...scoreLines(store, sent, (score) => gainsOf(store, score)),
      guide("Chance", [0, 0], [1, 1]),
      { ...guide(ofActive(store, "Perfect"), [0, 0], [store.prevalence, 1], [1, 1]), kind: "dashed" },
    ],
    track: gainsOf(store, store.score),
  };
}

function liftScene(store, sent) {
  const liftsOf = (score) => gainsOf(store, score).map(([flagged, found]) => [flagged, found / flagged]);
  const lines = scoreLines(store, sent, (score) => liftsOf(score).slice(1));
  const points = lines.flatMap((line) => line.points);
  const least = Math.min(...points.map(([flagged]) => flagged));
  return {
    label: "Lift curves",
    x: logScale(`${flaggedTitle(store)} (log scale)`, least, 1, percentText),
    y: linearScale("Lift", 0, 1.08 * Math.max(...points.map(([, lift]) => lift))),
    lines: [...lines, guide("Chance", [least, 1], [1, 1])],
    track: liftsOf(store.score),
    isAcross: true,
  };
}

/** A threshold is a straight line here, so a pointer chooses the one that costs least at its place on the axis. */
function costScene(store, sent) {
  const { score, prevalence, view } = store;
  const costAt = (index, share) =>
    share * (1 - score.tp[index] / score.positives) + ((1 - share) * score.fp[index]) / score.negatives;
  const hasAmounts = Boolean(score.caught) && store.hasCosts;
  const misses = view.assumptions.cost_fn * (hasAmounts ? score.caught.at(-1) / score.positives : 1) * prevalence;
  const costName = store.hasCosts ? `Your costs${hasAmounts ? ", at the mean amount" : ""}` : "Equal costs";
  const yours = misses / (misses + view.assumptions.cost_fp * (1 - prevalence));
  const envelope = (each) => paired([sent.shares, sent.least_costs[store.scores.indexOf(each)]]);

  /** The current threshold's line, as far as it is in the chart. */
  function ownLine(frame) {
    const shares = sent.shares.filter((share) => costAt(store.index, share) <= HIGHEST_COST);
    const ends = [...shares.slice(0, 1), ...shares.slice(-1)];
    const trace = ends.map((share) => frame.pixels([share, costAt(store.index, share)]));
    return [svg("path", { d: pathOf(trace), class: "line dashed", style: `--series: ${score.colour}` })];
  }
  return {
    label: "The least cost for each balance of costs and prevalence",
    x: linearScale("Cost of misses, as a share of all costs"),
    y: linearScale("Normalised expected cost", 0, HIGHEST_COST),
    lines: [
      ...scoreLines(store, sent, envelope),
      guide("Flag nothing", [0, 0], [0.5, 0.5]),
      guide("Flag everything", [0.5, 0.5], [1, 0]),
      guide(costName, [yours, 0], [yours, HIGHEST_COST]),
    ],
    isAcross: true,
    rowAt(x, _, frame) {
      const share = Math.min(Math.max((x - frame.left) / frame.width, 1e-9), 1 - 1e-9);
      return nearest(score.length, (index) => costAt(index, share));
    },
    moving: ownLine,
  };
}

/** Lines that Python has worked out, and that no threshold moves. */
function givenScene(_, sent) {
  return { label: sent.label, x: linearScale(...sent.x), y: linearScale(...sent.y), lines: sentLines(sent) };
}

const SCENES = {
  roc: rocScene,
  precision_recall: precisionScene,
  by_threshold: byThresholdScene,
  saving: savingScene,
  cost: costScene,
  gain: gainScene,
  lift: liftScene,
  given: givenScene,
};

export const curvePlot = (store) => plot(store, () => SCENES[store.data.chart.kind](store, store.data.chart));
