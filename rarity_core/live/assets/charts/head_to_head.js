// The score in view against a rival, on the rows that both have. See live/charts/head_to_head.py.
import { beside, plot } from "../frame/plot.js";
import { liveAnswer, liveTable } from "../frame/reading.js";
import { linearScale, logScale } from "../frame/scales.js";
import { svg } from "../shared/dom.js";
import { casesText, decoded, ruleText } from "../shared/format.js";
import { jobWords } from "../shared/job.js";
import { Series } from "../shared/series.js";

const RARE = 0.1; // under this prevalence, all that matters would lie at the left edge of an even axis
const rivals = new WeakMap();

function rivalOf({ chart }) {
  if (!rivals.has(chart)) rivals.set(chart, new Series(chart.rival));
  return rivals.get(chart);
}

/** The rival's threshold, and the cases that each score flags, at the threshold on the screen. */
export function pairAt(store) {
  const { chart } = store.data;
  const at = ({ only_a, only_b, both }) => ({
    onlyA: only_a[store.index],
    onlyB: only_b[store.index],
    both: both[store.index],
  });
  const matched = rivalOf(store.data).threshold[chart.matched[store.index]];
  const threshold = chart.match === "own" ? decoded(chart.rival_threshold) : matched;
  return { threshold, positives: at(chart.positives), negatives: at(chart.negatives) };
}

export function headline(store) {
  const { score } = store;
  if (store.threshold === null) return `${score.name} flags nothing.`;
  const { positives, negatives } = pairAt(store);
  const [found, alarms] = [positives, negatives].map(({ onlyA, onlyB }) => onlyA - onlyB);
  const isNone = (gap) => Math.abs(gap) < 1e-9;
  const more = (gap, noun) => {
    const size = casesText(score, Math.abs(gap));
    return isNone(gap) ? `as many ${noun}s` : `${size} ${gap > 0 ? "more" : "fewer"} ${noun}${size === "1" ? "" : "s"}`;
  };
  const verb = store.job === "queue" ? "catches" : "finds";
  const rival = `${isNone(found) ? "as" : "than"} ${store.data.chart.rival.name}`;
  return `${score.name} ${verb} ${more(found, "positive")} ${rival}, with ${more(alarms, "false alarm")}.`;
}

function overlapTable(store) {
  const { chart } = store.data;
  const rival = rivalOf(store.data);
  const { threshold, positives, negatives } = pairAt(store);
  const row = (key, name, colour) => {
    const cells = [positives[key], negatives[key]].map((cases) => casesText(store.score, cases));
    return { key, name, colour, cells };
  };
  const only = (score, cut) => `Only ${cut === null ? `${score.name} (flags nothing)` : ruleText(score, cut)}`;
  const [found, alarms] = [positives, negatives].map(({ onlyA, onlyB }) => onlyA - onlyB);
  const unmatched = { alerts: found + alarms, sensitivity: found, own: 0 }[chart.match];
  const remarks = [chart.shared, Math.abs(unmatched) > 1e-9 && "No threshold gives an exact match."];
  return {
    head: ["Flagged by", "Positives", "False alarms"],
    rows: [
      row("onlyA", only(store.score, store.threshold), store.score.colour),
      row("onlyB", only(rival, threshold), rival.colour),
      row("both", "Both"),
    ],
    caption: remarks.filter(Boolean).join(" "),
  };
}

function scene(store) {
  const { score, data } = store;
  const rival = rivalOf(data);
  const [own, other] = [data.chart, rival].map(({ tp, fp }) => tp.map((found, index) => [found + fp[index], found]));
  const [cases, positives] = own.at(-1);
  const title = store.job === "queue" ? "Alerts" : "Cases flagged";
  const fewest = Math.min(...[own, other].map((points) => points.find(([flagged]) => flagged > 0)[0]));
  const isRare = positives < RARE * cases;
  return {
    label: `The positives that ${score.name} and ${rival.name} find, by the number of cases that they flag`,
    x: isRare
      ? logScale(`${title} (log scale)`, Math.max(fewest, positives / 100), cases)
      : linearScale(title, 0, cases),
    y: linearScale(`Positives ${jobWords(store).found}`, 0, positives),
    lines: [
      { name: score.name, colour: score.colour, points: own, kind: "active" },
      { name: rival.name, colour: rival.colour, points: other },
    ],
    track: own,
    isAcross: true,
    moving(frame) {
      const inside = (point) => frame.pixels(point).map((place, axis) => (axis ? place : Math.max(place, frame.left)));
      const [from, [cx, cy]] = [own[store.index], other[data.chart.matched[store.index]]].map(inside);
      return [
        svg("path", { d: `M${from}L${cx},${cy}`, class: "crosshair", style: "--series: var(--text)" }),
        svg("circle", { cx, cy, r: 10.5, class: "ring", style: `--series: ${rival.colour}` }),
      ];
    },
  };
}

export const chart = (store) =>
  beside(
    plot(store, () => scene(store)),
    liveTable(() => overlapTable(store)),
  );
chart.answer = (store) => liveAnswer(store, () => headline(store));
