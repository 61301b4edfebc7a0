// What the rule achieves at each budget, beside one threshold; or, with a limit on a gap, at each such limit.
import { chartLine, chartText } from "../shared/chart.js";
import { html, setAttributes, setText, svg } from "../shared/dom.js";
import { countText, fixedText, metricDecimals } from "../shared/format.js";
import { metricValue } from "../shared/formula.js";
import { moves } from "../shared/slider.js";
import { budgetControl, budgetOrAlerts, budgetShare, stopAt } from "./budget.js";
import { gapAt, gapControl, gapPhrase, gapShare, pointsText } from "./gap.js";

const MARGIN = { left: 48, right: 14, top: 10, bottom: 40 };
const LEAST_SPAN = 0.1; // of the best value, so that a slight cost does not fill the chart
const LABEL_WIDTH = 46; // in pixels, roughly

/** Round values that span `low` to `high`. */
function ticksOver(low, high) {
  const span = high - low || Math.abs(high) || 1;
  const power = 10 ** Math.floor(Math.log10(span / 4));
  const step = power * [1, 2, 5, 10].find((times) => span / (power * times) <= 5);
  const first = Math.floor(low / step + 1e-9);
  const count = Math.max(Math.ceil(high / step - 1e-9) - first, 1) + 1;
  const decimals = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
  return Array.from({ length: count }, (_, at) => [(first + at) * step, fixedText((first + at) * step, decimals)]);
}

/** `plan` has the `lines` as pairs of a share of the width and a value, the `ticks` across, their `title`, and `falls`. */
function dragChart(store, { label, control, indexAt, plan, marks }) {
  const [still, moving] = [svg("g"), svg("g")];
  const canvas = svg("svg", { role: "img", "aria-label": label }, still, moving);
  const surface = html("div", { class: "surface", tabindex: -1 }, canvas);
  const crosshair = chartLine(0, 0, 0, 0, "crosshair");
  const dots = [svg("circle", { class: "own", r: 6 }), svg("circle", { class: "one", r: 4 })];
  moving.append(crosshair, dots[1], dots[0]);
  let [x, y, bottom] = [null, null, 0];
  moves(surface, control, (left, _, box) => indexAt((left - MARGIN.left) / (box.width - MARGIN.left - MARGIN.right)));
  return {
    surface,
    draw() {
      const { clientWidth: width, clientHeight: height } = surface;
      if (!width) return;
      const { lines, ticks, title, falls } = plan();
      const values = lines[0].points.map(([, value]) => value).filter(Number.isFinite);
      const most = values.length ? Math.max(...values) : 1;
      const up = ticksOver(Math.min(...values, most - LEAST_SPAN * Math.abs(most)), most);
      const [low, high] = [up[0][0], up.at(-1)[0]];
      bottom = height - MARGIN.bottom;
      x = (share) => MARGIN.left + share * (width - MARGIN.left - MARGIN.right);
      y = (value) =>
        value >= low && value <= high ? bottom - ((value - low) / (high - low)) * (bottom - MARGIN.top) : NaN;
      let taken = -Infinity;
      const across = ticks.filter(([share]) => x(share) - taken >= LABEL_WIDTH && (taken = x(share)));
      const path = (points) =>
        points
          .filter(([, value]) => !Number.isNaN(y(value)))
          .map(([share, value], at) => `${at ? "L" : "M"}${x(share).toFixed(1)} ${y(value).toFixed(1)}`)
          .join("");
      still.replaceChildren(
        ...up.flatMap(([value, text]) => [
          chartLine(x(0), y(value), x(1), y(value), "grid"),
          chartText(x(0) - 6, y(value) + 4, text, { "text-anchor": "end" }),
        ]),
        ...across.map(([share, text]) => chartText(x(share), bottom + 16, text)),
        chartText(x(0.5), height - 5, title, { class: "title" }),
        ...lines.map(({ kind, points }) => svg("path", { class: `line ${kind}`, d: path(points) })).reverse(),
        ...lines
          .filter(({ name }) => name)
          .map(({ kind, name }, at) => lineName(kind, name, (falls ? MARGIN.top + 12 : bottom - 28) + 17 * at)),
      );
    },
    update() {
      if (!x) return;
      const { share, values } = marks();
      setAttributes(crosshair, { x1: x(share), x2: x(share), y1: MARGIN.top, y2: bottom });
      dots.forEach((dot, at) => {
        const cy = y(values[at]);
        setAttributes(dot, Number.isNaN(cy) ? { visibility: "hidden" } : { visibility: false, cx: x(share), cy });
      });
    },
  };

  /** At the right, in the corner that the curves leave free. */
  function lineName(kind, name, level) {
    return svg(
      "g",
      {},
      chartText(x(1) - 26, level + 4, name, { "text-anchor": "end", class: "remarked" }),
      chartLine(x(1) - 20, level, x(1), level, `line ${kind}`),
    );
  }
}

const valueOf = (store, rule, counts) => metricValue(store.metric(rule.objective), counts, store.view.assumptions);

function budgetChart(store) {
  const value = (counts) => valueOf(store, store.data.frontier.rule, counts);
  const placed = (counts) => [budgetShare(store, store.alertsOf(counts)), value(counts)];
  return dragChart(store, {
    label: "What each budget achieves, with a threshold for each segment and with one for all",
    control: budgetControl(store),
    indexAt: (share) => stopAt(store, share),
    plan() {
      const { choices, stops } = store.data.frontier;
      const own = choices.map((choice) => placed(store.totalOf(choice)));
      if (own.length) own.push([1, own.at(-1)[1]]);
      const one = store.score.tp.map((_, index) => placed(store.score.counts(index)));
      const powers = stops.filter((stop) => /^(0|10+)$/.test(stop));
      return {
        lines: [
          { kind: "own", name: "Separate thresholds", points: own },
          { kind: "one", name: "One threshold", points: one },
        ],
        ticks: powers.map((stop) => [budgetShare(store, stop), countText(stop)]),
        title: "Budget of alerts",
        falls: store.metric(store.data.frontier.rule.objective).better === "lower",
      };
    },
    marks: () => ({
      share: budgetShare(store, budgetOrAlerts(store)),
      values: [value(store.counts), value(store.score.counts(store.index))],
    }),
  });
}

function gapChart(store) {
  const value = (counts) => valueOf(store, store.data.view.rule, counts);
  return dragChart(store, {
    label: "The best total at each limit on the gap",
    control: gapControl(store),
    indexAt: (share) => gapAt(store, share),
    plan() {
      const { gaps, choices } = store.data.gaps;
      const points = gaps.map((gap, at) => [gapShare(store, gap), value(store.totalOf(choices[at]))]);
      const ticks = ticksOver(0, gaps.at(-1)).filter(([gap]) => gap <= gaps.at(-1) + 1e-9);
      return {
        lines: [{ kind: "own", points }],
        ticks: ticks.map(([gap]) => [gapShare(store, gap), pointsText(gap)]),
        title: `Limit on the gap in ${gapPhrase(store, store.data.view.rule.parity[0].key)}, points`,
      };
    },
    marks: () => ({ share: gapShare(store, store.gapLimit.gap), values: [value(store.counts)] }),
  });
}

/** Against the best total without this limit. */
function gapCost(store) {
  const { rule } = store.data.view;
  if (!store.knowsGaps || store.waiting || !store.followsRule) return "";
  const metric = store.metric(rule.objective);
  const [free, now] = [store.totalOf(store.data.gaps.unlimited), store.counts].map((at) => valueOf(store, rule, at));
  const text = (value) => fixedText(value, metricDecimals(metric, free));
  return `${metric.name} is ${text(now)} with this limit, and ${text(free)} without it.`;
}

export function tradeOff(store) {
  const [budget, gap] = [budgetChart(store), gapChart(store)];
  const [title, subject, cost] = [html("span"), html("small"), html("small", { class: "cost" })];
  const showsGap = () => Boolean(store.data.gaps && store.gapLimit);
  const shown = () => (showsGap() ? gap : budget);
  const element = html(
    "section",
    { class: "trade-off", style: `--series: ${store.score.colour}` },
    html("div", { class: "heading" }, title, subject),
    budget.surface,
    gap.surface,
    cost,
  );
  return {
    element,
    surface: element,
    draw() {
      const isGap = showsGap();
      budget.surface.hidden = isGap;
      gap.surface.hidden = cost.hidden = !isGap;
      const { objective } = isGap ? store.data.view.rule : store.data.frontier.rule;
      setText(title, isGap ? "What the limit costs" : "What the budget buys");
      setText(subject, `${store.metric(objective).phrase} in these rows`);
      shown().draw();
    },
    update() {
      shown().update();
      if (!showsGap()) return;
      gap.surface.classList.toggle("stale", !store.knowsGaps);
      setText(cost, gapCost(store));
    },
  };
}
