// A small ROC curve for each segment, with its point. The point can be dragged, and its threshold typed.
import { cutoffRefusal, typedThreshold } from "../panel/cutoff.js";
import { field, html, nearest, setAttributes, setText, svg } from "../shared/dom.js";
import { casesText, decimalsOf, fixedText, ruleText, shortText, wordOf } from "../shared/format.js";
import { jobWords } from "../shared/job.js";
import { moves } from "../shared/slider.js";
import { gapPhrase, segmentValues } from "./gap.js";

const RARE = 0.1; // below this prevalence, the low false-positive rates are stretched
const FEW = 9; // segments, up to which every curve has room for its axes
const LINE = 18; // letters of a name that fit on a line of the smallest tile
const percent = (share) => `${100 * share}%`;
const shareText = (share) => (Number.isNaN(share) ? "–" : `${fixedText(100 * share, decimalsOf(share) - 2)}%`);
const isStretched = ({ score }) => score.positives / (score.positives + score.negatives) < RARE;

/** Long names often differ only at their end, so it is the middle that goes. */
const fitted = (name) => (name.length > 2 * LINE ? `${name.slice(0, LINE - 2)}…${name.slice(2 - LINE)}` : name);

function frame(store, across, hasAxes) {
  const ticks = isStretched(store) ? [0.01, 0.1, 0.5] : [0.25, 0.5, 0.75];
  const lines = [...ticks.map((tick) => `M${across(tick)} 0V1`), "M0 .5H1"].join("");
  const label = (kind, style, share) => html("small", { class: kind, style }, percent(share));
  return {
    lines: svg("path", { class: "grid", d: lines }),
    labels: hasAxes
      ? [
          ...ticks.map((tick) => label("across", `left: ${percent(across(tick))}`, tick)),
          ...[0, 0.5, 1].map((tick) => label("up", `bottom: ${percent(tick)}`, tick)),
        ]
      : [],
  };
}

function tile(store, place) {
  const segment = () => store.segments[place];
  const across = isStretched(store) ? Math.sqrt : (rate) => rate;
  const x = (index) => across(segment().fp[index] / segment().negatives || 0);
  const y = (index) => 1 - (segment().tp[index] / segment().positives || 0);
  const { title, members } = segment();
  const { lines, labels } = frame(store, across, store.segments.length <= FEW);
  const trace = svg("path", { class: "trace" });
  const band = html("div", { class: "band" });
  const point = html("div", { class: "point" });
  const plot = html(
    "div",
    { class: "plot", role: "slider", tabindex: 0, "aria-label": `Threshold for ${title}`, "aria-valuemin": 0 },
    band,
    svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" }, lines, trace),
    labels,
    point,
  );
  const control = store.control({
    count: () => segment().length,
    index: () => store.choice[place],
    move: (index) => index !== store.choice[place] && store.setOwn(place, segment().threshold[index]),
  });
  moves(plot, control, (left, top, box) =>
    nearest(segment().length, (index) => Math.hypot(x(index) * box.width - left, y(index) * box.height - top)),
  );
  const box = field({ "aria-label": `Cut-off for ${title}`, placeholder: "never" }, (text) => {
    const threshold = text === "" ? null : typedThreshold(store.score, text);
    if (Number.isNaN(threshold)) return store.say(cutoffRefusal(store.score, text));
    store.setOwn(place, threshold);
    store.commit();
  });
  const figure = html("small", { class: "figure" });
  const element = html(
    "div",
    { class: "tile", "data-segment": title },
    html("b", { class: "name", title: members.join(", ") }, store.segments.length > 2 ? fitted(title) : title),
    plot,
    html("div", { class: "cut-off" }, store.score.lower ? "≤" : "≥", box.input, figure),
  );
  let shown = "";
  return {
    element,
    draw() {
      const corners = segment().tp.map((_, index) => `${x(index).toFixed(4)} ${y(index).toFixed(4)}`);
      trace.setAttribute("d", `M${corners.join("L")}`);
      plot.setAttribute("aria-valuemax", segment().positives + segment().negatives);
      shown = "";
    },
    /** `value` is that of the metric whose gap is limited, and `bandStyle` the span of all the segments' values. */
    show(value, bandStyle) {
      const [index, threshold] = [store.choice[place], store.thresholdOf(place)];
      const state = [index, threshold, value, bandStyle].join();
      if (state === shown) return;
      shown = state;
      const { tp, fp } = segment().counts(index);
      const [found, all, alerts] = [tp, segment().positives, tp + fp].map((cases) => casesText(store.score, cases));
      const words = `${found} of ${all} ${jobWords(store).found}, with ${alerts} alerts`;
      point.style.cssText = `left: ${percent(x(index))}; top: ${percent(y(index))}`;
      band.style.cssText = bandStyle;
      box.show(wordOf(segment(), threshold) ?? shortText(segment(), threshold));
      const hasRoom = store.segments.length <= FEW;
      setText(figure, value === undefined ? `${found}${hasRoom ? " of " : "/"}${all}` : shareText(value));
      element.title = `${ruleText(segment(), threshold)}: ${words}`;
      setAttributes(plot, { "aria-valuenow": tp + fp, "aria-valuetext": element.title });
    },
  };
}

/** For a gap along one of the curves' axes: the strip in which all the points lie. */
function bandOf(store, key) {
  const isUp = ["sensitivity", "fnr"].includes(key);
  if (!isUp && !["specificity", "fpr"].includes(key)) return "display: none";
  const values = segmentValues(store, isUp ? "sensitivity" : "fpr");
  const [low, high] = [Math.min(...values), Math.max(...values)].map(!isUp && isStretched(store) ? Math.sqrt : Number);
  if (isUp) return `inset: ${percent(1 - high)} 0 ${percent(low)}`;
  return `inset: 0 ${percent(1 - high)} 0 ${percent(low)}`;
}

export function segmentCurves(store) {
  const tiles = store.segments.map((_, place) => tile(store, place));
  const { sensitivity, found } = jobWords(store);
  const key = html("small");
  const columns = Math.min(Math.ceil(Math.sqrt(tiles.length)), 6);
  const lines = store.segments.some(({ title }) => title.length > LINE + 5) ? 2 : 1;
  const stretched = isStretched(store) ? ", stretched near 0" : "";
  return {
    element: html(
      "section",
      { class: "segment-curves", style: `--columns: ${columns}; --lines: ${lines}; --series: ${store.score.colour}` },
      html(
        "div",
        { class: "heading" },
        `A threshold for each ${store.data.segment}`,
        html("small", {}, `${sensitivity} against the false-positive rate${stretched}`),
      ),
      html(
        "div",
        { class: tiles.length <= FEW ? "tiles few" : "tiles" },
        tiles.map((each) => each.element),
      ),
      key,
    ),
    draw: () => tiles.forEach((each) => each.draw()),
    update() {
      const metric = store.gapLimit?.key;
      const values = metric ? segmentValues(store, metric) : [];
      const band = bandOf(store, metric);
      tiles.forEach((each, place) => each.show(values[place], band));
      const figure = metric ? gapPhrase(store, metric) : `positives ${found}`;
      setText(key, `Under each: its threshold and its ${figure}. Drag a point or type, to set one by hand.`);
    },
  };
}
