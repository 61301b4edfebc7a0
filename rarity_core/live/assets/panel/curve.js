// The chart of a score's curve, in one of several planes, with the point to drag.
import { chart, chartLine, chartText } from "../shared/chart.js";
import { html, nearest, setAttributes, setText, svg } from "../shared/dom.js";
import { casesText, decimalsOf, decoded, fixedText } from "../shared/format.js";
import { caseNoun, jobWords } from "../shared/job.js";
import { pinName } from "./pins.js";
import { equalCostRates, logRocPlane, precisionRecallPlane, rocPlane } from "./planes.js";
import { savingPlane } from "./saving.js";

const CURVE_KINDS = {
  saving: { tab: "Net saving", plane: savingPlane },
  roc: { tab: "ROC", plane: rocPlane },
  log_roc: { tab: "Log ROC", plane: logRocPlane },
  precision_recall: { plane: precisionRecallPlane },
};
const MAGNET_PIXELS = 4;

/** What the legend says of a score's whole curve. */
/** A legend cuts a long name off, so one that begins like another loses its middle instead. */
function legendName({ name }, scores) {
  const words = name.match(/[^\s_.-]+[\s_.-]*|[\s_.-]+/g) ?? [];
  const isShared = (count) =>
    scores.some((other) => other.name !== name && `${other.name} `.startsWith(words.slice(0, count).join("")));
  let shared = words.length - 1;
  while (shared > 0 && !isShared(shared)) shared -= 1;
  if (name.length <= 18 || words.slice(0, shared).join("").length <= 10) return name;
  return `${[...name].slice(0, 6).join("")}…${words.slice(shared).join("")}`;
}

function legendText(store, plane, score) {
  const size = casesText(score, score.positives + score.negatives).replace(/\.0+$/, "");
  const rows = store.data.have_same_rows ? "" : ` on ${size} ${caseNoun(store.data)}`;
  if (plane.bestText) return plane.bestText(score) + rows;
  if (plane.stepped && !store.isUnchanged("prevalence")) return rows; // the AP that was sent is of another prevalence
  const [name, key] = plane.stepped ? ["AP", "average_precision"] : ["AUC", "auc"];
  const decimals = Math.max(...store.scores.map(({ summaries }) => decimalsOf(summaries[key])));
  const figure = `${score.mean_curve && !plane.stepped ? "mean " : ""}${name} ${fixedText(score.summaries[key], decimals)}`;
  if (score.corrected_auc === null) return figure + rows;
  if (plane.stepped) return `${figure} apparent${rows}`;
  return `AUC ${fixedText(score.corrected_auc, decimals)} corrected, ${fixedText(score.summaries.auc, decimals)} apparent${rows}`;
}

function tracePath(trace, stepped) {
  const step = ([x, y]) => (stepped ? `V${y.toFixed(1)}H${x.toFixed(1)}` : `L${x.toFixed(1)},${y.toFixed(1)}`);
  return `M${trace[0]}${trace.map(step).join("")}`;
}

/** A line that stops where it sinks below the chart, and goes on where it comes back. */
function pathAbove(trace, bottom) {
  const steps = trace.map(([x, y], index) => {
    const [lastX, lastY] = trace[index - 1] ?? [x, y];
    const [isInside, wasInside] = [y <= bottom, lastY <= bottom];
    const point = `L${x.toFixed(1)},${y.toFixed(1)}`;
    if (isInside === wasInside) return isInside ? point : "";
    const crossing = [lastX + ((x - lastX) * (bottom - lastY)) / (y - lastY), bottom];
    return isInside ? `M${crossing}${point}` : `L${crossing}`;
  });
  return `M${trace[0]}${steps.join("")}`;
}

/** A tie is a straight line between two rows in ROC space, which bends on a logarithmic axis. */
function withBentTies(score, trace, atRates) {
  return trace.flatMap((point, index) => {
    if (!index || Math.abs(point[0] - trace[index - 1][0]) < 12 || !score.fp[index - 1]) return [point];
    const between = (counts, share) => counts[index - 1] + share * (counts[index] - counts[index - 1]);
    return [0.05, 0.15, 0.3, 0.5, 0.75, 1].map((share) =>
      atRates(score, between(score.tp, share) / score.positives, between(score.fp, share) / score.negatives),
    );
  });
}

/** The room for the curve. The rates' planes are square. */
function frameIn(surface, isSquare) {
  const em = parseFloat(getComputedStyle(surface).fontSize) || 15;
  const margin = (isSquare ? 3.1 : 3.9) * em;
  const room = [surface.clientWidth - margin - em, surface.clientHeight - 10 - 2.7 * em].map((size) =>
    Math.max(60, size),
  );
  const [width, height] = isSquare ? room.map(() => Math.min(...room)) : room;
  const [left, top, bottom] = [margin + (room[0] - width) / 2, 10, 10 + height];
  const pixels = ([x, y]) => [left + x * width, bottom - y * height];
  return { em, margin, left, top, bottom, width, height, pixels };
}

function curveAxes(plane, { em, margin, left, top, bottom, width, height }) {
  const isCrowded = plane.ticks.length > 2 && Math.abs(plane.ticks[1][0] - plane.ticks[2][0]) * width < 2.15 * em;
  const skips = (place) => isCrowded && plane.ticks !== plane.yTicks && place > 0 && place % 2 === 0;
  return [
    ...plane.ticks.flatMap(([x, text], place) => [
      chartLine(left + x * width, top, left + x * width, bottom, "grid"),
      chartText(left + x * width, bottom + 1.1 * em, skips(place) ? "" : text),
    ]),
    ...plane.yTicks.flatMap(([y, text]) => [
      chartLine(left, bottom - y * height, left + width, bottom - y * height, y === plane.baseline ? "base" : "grid"),
      chartText(left - 7, bottom - y * height + 4, text, { "text-anchor": "end" }),
    ]),
    chartText(left + width / 2, bottom + 2.3 * em, plane.axes[0], { class: "title" }),
    chartText(0, 0, plane.axes[1], {
      class: "title",
      transform: `translate(${left - margin + 0.9 * em},${top + height / 2}) rotate(-90)`,
    }),
  ];
}

export function curveChart(store) {
  let points = [];
  let frame = null;
  let plane = null;

  /** Net saving has one value for each number of alerts, so there the pointer counts only from left to right. */
  function rowAt(x, y) {
    if (plane.atRates)
      return nearest(points.length, (index) => (points[index][0] - x) ** 2 + (points[index][1] - y) ** 2);
    const gap = (index) => Math.abs(points[index][0] - x);
    const magnet = plane.magnets[nearest(plane.magnets.length, (place) => gap(plane.magnets[place]))];
    return gap(magnet) <= MAGNET_PIXELS ? magnet : nearest(points.length, gap);
  }
  const { surface, still, moving } = chart(store, "The curve, with a point at the threshold", rowAt);
  const crosshair = svg("path", { class: "crosshair" });
  const hint = chartText(16, 20, "drag me", { class: "hint", "text-anchor": "start" });
  const offChart = chartText(0, -34, "", { class: "remarked", "text-anchor": "end" });
  const handle = svg(
    "g",
    { class: "handle" },
    svg("circle", { r: 15, class: "halo" }),
    svg("circle", { r: 7.5 }),
    hint,
    offChart,
  );
  const isoCost = svg("path", { class: "iso-cost" });
  const isoName = chartText(0, 0, "- - equal cost", { class: "iso-name", "text-anchor": "end" });
  moving.append(isoCost, isoName, crosshair, handle);
  const atRates = (score, tpr, fpr) => frame.pixels(plane.atRates(score, tpr, fpr));
  const onChart = ([x, y]) => [x, Math.min(y, frame.bottom)];

  function equalCost() {
    const places = equalCostRates(store).map((rates) => atRates(store.score, ...rates));
    return places
      .filter((place) => place.every(Number.isFinite))
      .map((place, step) => (step ? "L" : "M") + place)
      .join("");
  }
  const tabs = Object.entries(CURVE_KINDS).map(([curve, { tab }]) =>
    html(
      "button",
      { type: "button", value: curve, onclick: () => store.change({ curve }) },
      tab ?? jobWords(store).ppvCurve,
    ),
  );
  const tabRow = html("div", { class: "tabs", role: "group", "aria-label": "Kind of curve" }, tabs);
  const keys = store.scores.map((score, place) =>
    html(
      "button",
      {
        type: "button",
        style: `--series: ${score.colour}`,
        title:
          score.corrected_auc === null
            ? score.name
            : `${score.name}: fitted on these rows, so its AUC is also given corrected for optimism`,
        onclick: () => store.change({ score: place }),
      },
      html("span", {}, legendName(score, store.scores)),
      html("b"),
    ),
  );

  function drawTabsAndLegend(shown) {
    const [savingTab] = tabs;
    // A logarithmic axis serves the very low false-positive rates of a queue.
    tabs.find((tab) => tab.value === "log_roc").hidden = store.job !== "queue" && shown !== "log_roc";
    if (!store.showsSaving) savingTab.remove();
    else if (!savingTab.parentNode) tabRow.prepend(savingTab);
    tabs.forEach((tab) => setAttributes(tab, { "aria-pressed": String(tab.value === shown) }));
    keys.forEach((key, place) => {
      setAttributes(key, { "aria-pressed": String(place === store.view.score) });
      key.lastChild.textContent = legendText(store, plane, store.scores[place]);
    });
  }

  function chanceLine() {
    const guess = Array.from({ length: 61 }, (_, step) => atRates(store.score, 0.8 ** step, 0.8 ** step));
    return svg("path", { d: tracePath(guess), class: "guess" }, svg("title", {}, "Chance"));
  }

  function draw() {
    const { view } = store;
    const shown = store.curve;
    plane = CURVE_KINDS[shown].plane(store);
    drawTabsAndLegend(shown);
    frame = frameIn(surface, Boolean(plane.atRates));
    setAttributes(isoName, { x: frame.left + frame.width - 6, y: plane.stepped ? frame.top + 14 : frame.bottom - 8 });
    const traces = store.scores.map((score) => {
      const trace = plane.trace(score).map(frame.pixels);
      if (plane.stepped) trace[0] = [frame.left, trace[1][1]]; // precision starts level with its first step
      return trace;
    });
    points = traces[view.score];
    const isRoc = shown === "roc" || shown === "log_roc";
    const through = (score, [fpr, tpr]) => fpr.map((rate, index) => atRates(score, tpr[index], rate));
    const readerLines = (isRoc ? (store.score.reader_curves ?? []) : []).map((curve) =>
      svg("path", { d: tracePath(through(store.score, curve)), class: "trace reader", stroke: store.score.colour }),
    );
    const line = (place) => {
      const score = store.scores[place];
      let trace = shown === "log_roc" ? withBentTies(score, traces[place], atRates) : traces[place];
      if (isRoc && score.mean_curve) trace = through(score, score.mean_curve);
      return svg("path", {
        d: plane.atRates ? tracePath(trace, plane.stepped) : pathAbove(trace, frame.bottom),
        class: place === view.score ? "trace active" : "trace",
        stroke: score.colour,
      });
    };
    const dots = points.length <= 40 ? points.filter(([, y]) => y <= frame.bottom) : [];
    moving.style.setProperty("--series", store.score.colour);
    still.replaceChildren(
      ...curveAxes(plane, frame),
      ...(plane.atRates ? [chanceLine()] : []),
      ...readerLines,
      ...store.scores.flatMap((_, place) => (place === view.score ? [] : [line(place)])),
      line(view.score),
      ...dots.map(([cx, cy]) => svg("circle", { cx, cy, r: 3, fill: store.score.colour })),
      ...(plane.marks?.(frame.pixels) ?? []),
      ...view.pins.map(([place, threshold], number) => {
        const point = onChart(traces[place][store.scores[place].indexAt(decoded(threshold))]);
        return svg(
          "g",
          { class: "pinned", transform: `translate(${point})` },
          svg("circle", { r: 9 }),
          chartText(0, 4, pinName(number)),
        );
      }),
    );
  }

  return {
    surface,
    element: html(
      "section",
      { class: "curve" },
      tabRow,
      surface,
      html("div", { class: keys.length > 3 ? "legend long" : "legend" }, keys),
    ),
    draw,
    update() {
      const [x, y] = onChart(points[store.index]);
      handle.setAttribute("transform", `translate(${x},${y})`);
      crosshair.setAttribute("d", `M${frame.left},${y}H${x}V${frame.bottom}`);
      const isBelow = points[store.index][1] > frame.bottom + 0.5;
      setText(offChart, isBelow ? `↓ ${plane.savedText(store.index)}` : "");
      // With amounts, two points with the same rates can differ in cost.
      const hasEqualCosts = store.hasCosts && !store.data.amount && Boolean(plane.atRates);
      isoCost.setAttribute("d", hasEqualCosts ? equalCost() : "");
      isoName.style.display = hasEqualCosts ? "" : "none";
      // The hint stays clear of the axis, and of the next chart.
      const isAtEdge = frame.left + frame.width - x < 50;
      setAttributes(hint, {
        x: isAtEdge ? -16 : 16,
        y: frame.bottom - y < 30 ? -14 : 20,
        "text-anchor": isAtEdge ? "end" : "start",
      });
      if (store.unreported) hint.remove();
    },
  };
}
