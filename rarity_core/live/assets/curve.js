// The ROC curve, its logarithmic form and the precision-recall curve, with the point to drag.
import { chart, chartLine, chartText } from "./chart.js";
import { html, nearest, setAttributes, svg } from "./dom.js";
import { countText, decoded, numberText } from "./format.js";
import { pinName } from "./pins.js";

const EVEN_TICKS = [0, 0.2, 0.4, 0.6, 0.8, 1].map((at) => [at, String(at)]);
const ZERO_GAP = 0.08; // a logarithmic axis has no zero, so "no false alarms" stands apart at its left

/** Each kind of curve maps counts to the unit square. */
const CURVE_KINDS = {
  roc: {
    tab: "ROC",
    plane: () => ({
      axes: ["False-positive rate (1 − specificity)", "Sensitivity"],
      ticks: EVEN_TICKS,
      place: (tpr, fpr) => [fpr, tpr],
    }),
  },
  log_roc: {
    tab: "Log ROC",
    plane(store) {
      const decades = Math.max(1, Math.ceil(Math.log10(Math.max(...store.scores.map((score) => score.negatives)))));
      const across = (rate) => (rate > 0 ? Math.max(0, 1 + ((1 - ZERO_GAP) * Math.log10(rate)) / decades) : 0);
      const ticks = Array.from({ length: decades + 1 }, (_, power) => [
        across(10 ** -power),
        power < 4
          ? (10 ** -power).toFixed(power)
          : `10⁻${[...String(power)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit]).join("")}`,
      ]);
      return {
        axes: ["False-positive rate (log scale)", "Sensitivity"],
        ticks: [
          [0, "0"],
          ...ticks.filter((_, power) => decades < 4 || (power < decades && (decades < 7 || power % 2 === 0))),
        ],
        place: (tpr, fpr) => [across(fpr), tpr],
      };
    },
  },
  precision_recall: {
    tab: "Precision-recall",
    plane: () => ({
      axes: ["Recall (sensitivity)", "Precision (PPV)"],
      ticks: EVEN_TICKS,
      stepped: true,
      place: (tpr, fpr, prevalence) => [tpr, (tpr * prevalence) / (tpr * prevalence + fpr * (1 - prevalence))],
    }),
  },
};

/** With `kind`, it is of that kind only. A `growing` curve is drawn only as far as the threshold. */
export function curveChart(store, kind, growing) {
  let points = [];
  let frame = { left: 0, bottom: 0 };
  const { surface, still, moving } = chart(store, "The curve, with a point at the threshold", (x, y) =>
    nearest(points.length, (index) => (points[index][0] - x) ** 2 + (points[index][1] - y) ** 2),
  );
  const crosshair = svg("path", { class: "crosshair" });
  const hint = chartText(16, 20, "drag me", { class: "hint", "text-anchor": "start" });
  const handle = svg(
    "g",
    { class: "handle" },
    svg("circle", { r: 15, class: "halo" }),
    svg("circle", { r: 7.5 }),
    hint,
  );
  const isoCost = svg("path", { class: "iso-cost" });
  const isoName = chartText(0, 0, "- - equal cost", { class: "iso-name", "text-anchor": "end" });
  moving.append(isoCost, isoName, crosshair, handle);
  const grown = svg("path", { class: "trace active", stroke: store.score.colour });
  let locate = null;

  /** The points of ROC space that cost as much as the current one. */
  function equalCost() {
    const { counts, score, prevalence, view } = store;
    const [perFpr, perMiss] = [view.assumptions.cost_fp * (1 - prevalence), view.assumptions.cost_fn * prevalence];
    const cost = (perFpr * counts.fp) / score.negatives + (perMiss * counts.fn) / score.positives;
    const within = (rate) => (Number.isNaN(rate) ? 1 : Math.min(Math.max(rate, 0), 1));
    const from = [cost === perMiss ? 0 : within((cost - perMiss) / perFpr), 1 - within(cost / perMiss)];
    const to = [within(cost / perFpr), cost === perFpr ? 1 : 1 - within((cost - perFpr) / perMiss)];
    const shares = Array.from({ length: 50 }, (_, step) => 0.78 ** step);
    const places = shares.map((share) => locate(...[1, 0].map((axis) => from[axis] + share * (to[axis] - from[axis]))));
    return places
      .filter((place) => place.every(Number.isFinite))
      .map((place, step) => (step ? "L" : "M") + place)
      .join("");
  }
  const tabs = Object.entries(CURVE_KINDS).map(([curve, { tab }]) =>
    html("button", { type: "button", value: curve, onclick: () => store.change({ curve }) }, tab),
  );
  const keys = store.scores.map((score, place) =>
    html(
      "button",
      {
        type: "button",
        style: `--series: ${score.colour}`,
        title: score.name,
        onclick: () => store.change({ score: place }),
      },
      html("span", {}, score.name),
      html("b"),
    ),
  );

  function draw() {
    const { view } = store;
    const shown = kind ?? view.curve ?? "roc";
    const plane = CURVE_KINDS[shown].plane(store);
    const summary = plane.stepped ? ["AP", "average_precision"] : ["AUC", "auc"];
    tabs.forEach((tab) => setAttributes(tab, { "aria-pressed": String(tab.value === shown) }));
    keys.forEach((key, place) => {
      setAttributes(key, { "aria-pressed": String(place === view.score) });
      const score = store.scores[place];
      const rows = store.data.have_same_rows ? "" : ` on ${countText(score.positives + score.negatives)} rows`;
      key.lastChild.textContent = `${summary[0]} ${numberText(score.summaries[summary[1]])}${rows}`;
    });
    const em = parseFloat(getComputedStyle(surface).fontSize) || 15;
    const size = Math.max(60, Math.min(surface.clientWidth - 4.1 * em, surface.clientHeight - 10 - 2.7 * em));
    const left = 3.1 * em + (surface.clientWidth - 4.1 * em - size) / 2;
    const [top, bottom] = [10, 10 + size];
    frame = { left, bottom };
    const pixels = ([x, y]) => [left + x * size, bottom - y * size];
    const prevalence = (score) => view.assumptions.prevalence ?? score.positives / (score.positives + score.negatives);
    const at = (score, tpr, fpr) => pixels(plane.place(tpr, fpr, prevalence(score)));
    locate = (tpr, fpr) => at(store.score, tpr, fpr);
    setAttributes(isoName, { x: left + size - 6, y: plane.stepped ? top + 14 : bottom - 8 });
    const traces = store.scores.map((score) => {
      const trace = score.tp.map((tp, index) => at(score, tp / score.positives, score.fp[index] / score.negatives));
      if (plane.stepped) trace[0] = [left, trace[1][1]]; // precision starts level with its first step
      return trace;
    });
    points = traces[view.score];
    const path = (trace, stepped) =>
      `M${trace[0]}` +
      trace
        .map(([x, y]) => (stepped ? `V${y.toFixed(1)}H${x.toFixed(1)}` : `L${x.toFixed(1)},${y.toFixed(1)}`))
        .join("");
    const line = (place) => {
      const score = store.scores[place];
      // A tie is a straight line between two rows in ROC space, which bends on a logarithmic axis.
      const trace =
        shown !== "log_roc"
          ? traces[place]
          : traces[place].flatMap((point, index) => {
              if (!index || Math.abs(point[0] - traces[place][index - 1][0]) < 12 || !score.fp[index - 1])
                return [point];
              const between = (counts, share) => counts[index - 1] + share * (counts[index] - counts[index - 1]);
              return [0.05, 0.15, 0.3, 0.5, 0.75, 1].map((share) =>
                at(score, between(score.tp, share) / score.positives, between(score.fp, share) / score.negatives),
              );
            });
      return svg("path", {
        d: path(trace, plane.stepped),
        class: place === view.score ? "trace active" : "trace",
        stroke: score.colour,
      });
    };
    const guess = Array.from({ length: 61 }, (_, step) => at(store.score, 0.8 ** step, 0.8 ** step));
    const isCrowded = shown === "log_roc" && Math.abs(plane.ticks[1][0] - plane.ticks[2][0]) * size < 2.15 * em;
    moving.style.setProperty("--series", store.score.colour);
    still.replaceChildren(
      ...plane.ticks.flatMap(([x, text], place) => [
        chartLine(left + x * size, top, left + x * size, bottom, "grid"),
        chartText(left + x * size, bottom + 1.1 * em, isCrowded && place && place % 2 === 0 ? "" : text),
      ]),
      ...EVEN_TICKS.flatMap(([y, text]) => [
        chartLine(left, bottom - y * size, left + size, bottom - y * size, "grid"),
        chartText(left - 7, bottom - y * size + 4, text, { "text-anchor": "end" }),
      ]),
      chartText(left + size / 2, bottom + 2.3 * em, plane.axes[0], { class: "title" }),
      chartText(0, 0, plane.axes[1], {
        class: "title",
        transform: `translate(${left - 2.2 * em},${top + size / 2}) rotate(-90)`,
      }),
      svg("path", { d: path(guess), class: "guess" }, svg("title", {}, "Guessing")),
      ...store.scores.flatMap((_, place) => (place === view.score ? [] : [line(place)])),
      growing ? grown : line(view.score),
      ...(points.length <= 40 && !growing
        ? points.map(([cx, cy]) => svg("circle", { cx, cy, r: 3, fill: store.score.colour }))
        : []),
      ...view.pins.map(([place, threshold], number) => {
        const point = traces[place][store.scores[place].indexAt(decoded(threshold))];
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
      kind
        ? html("div", { class: "heading" }, CURVE_KINDS[kind].tab)
        : html("div", { class: "tabs", role: "group", "aria-label": "Kind of curve" }, tabs),
      surface,
      !kind && html("div", { class: keys.length > 3 ? "legend long" : "legend" }, keys),
    ),
    draw,
    update() {
      const [x, y] = points[store.index];
      handle.setAttribute("transform", `translate(${x},${y})`);
      crosshair.setAttribute("d", `M${frame.left},${y}H${x}V${frame.bottom}`);
      if (growing) grown.setAttribute("d", `M${points.slice(0, store.index + 1).join("L")}`);
      isoCost.setAttribute("d", store.hasCosts ? equalCost() : "");
      isoName.style.display = store.hasCosts ? "" : "none";
      hint.setAttribute("y", frame.bottom - y < 30 ? -14 : 20); // clear of the axis
      if (store.unreported) hint.remove();
    },
  };
}
