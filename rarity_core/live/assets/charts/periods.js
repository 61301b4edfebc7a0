// Each day, week or month in bands, one above the other: its alerts, its recall and precision, and its money.
import { handleAt, pathOf, plot } from "../frame/plot.js";
import { compactText, roundValues, shareScale } from "../frame/scales.js";
import { partCounts } from "../parts/counts.js";
import { chartLine } from "../shared/chart.js";
import { html, nearest, setText, svg } from "../shared/dom.js";
import { casesText, fixedText, metricDecimals } from "../shared/format.js";
import { metricValue } from "../shared/formula.js";
import { jobWords } from "../shared/job.js";

const SHARES = { sensitivity: "#1b7fc4", ppv: "#009e73" };
// Where each band starts and ends, as shares of the chart's height. Their titles stand in the gaps.
const BANDS = { alerts: [0.5, 0.95], shares: [0, 0.39] };
const WITH_MONEY = { alerts: [0.62, 0.95], shares: [0.29, 0.53], money: [0, 0.2] };
const HEADROOM = 1.35; // above the tallest bar, so that a drag can go up
const MOST_DOTS = 60;
const MOST_DATES = 12;
const END = 0.985; // the periods leave room for the handle

/** A period's own prevalence is part of what drifts, so none is assumed. */
const valueOf = (store, key, table) =>
  metricValue(store.metric(key), table, { ...store.view.assumptions, prevalence: null });

function band([from, to], low, high) {
  const top = high > low ? high : low + 1;
  const at = (value) => from + ((to - from) * (value - low)) / (top - low);
  const round = low === 0 && top === 1 ? [0, 0.5, 1] : roundValues(low, top);
  const step = round.length > 3 ? 2 * (round[1] - round[0]) : 0;
  const ticks = round.filter((value) => !step || Math.abs(value / step - Math.round(value / step)) < 1e-6);
  const holds = (value) => value >= low && value <= top;
  return { to, at, holds, ticks: ticks.map((value) => [at(value), compactText(value)]) };
}

/** The scales that suit these tables. */
function bandsFor(store, tables) {
  const { capacity, has_money: hasMoney } = store.data.chart;
  const places = hasMoney ? WITH_MONEY : BANDS;
  const most = Math.max(capacity ?? 0, 2, ...tables.map(({ tp, fp }) => tp + fp));
  const bands = { alerts: band(places.alerts, 0, HEADROOM * most), shares: band(places.shares, 0, 1) };
  if (!hasMoney) return bands;
  const savings = tables.map((table) => HEADROOM * valueOf(store, "net_saving", table));
  return { ...bands, money: band(places.money, Math.min(0, ...savings), Math.max(0, ...savings)) };
}

function bars(frame, spans, scale, kind) {
  const step = (END * frame.width) / spans.length;
  const width = step > 4 ? 0.8 * step : step;
  const height = (value) => frame.pixels([0, scale.at(value)])[1].toFixed(1);
  const bar = ([from, to], place) => {
    const left = frame.left + (place + 0.5) * step - width / 2;
    return from === to ? "" : `M${left.toFixed(2)},${height(from)}V${height(to)}h${width.toFixed(2)}V${height(from)}Z`;
  };
  return svg("path", { class: kind, d: spans.map(bar).join("") });
}

/** A band's title, from pieces of text that each have the colour of what they name. */
function title(frame, scale, pieces) {
  const spans = pieces.map(([text, colour]) =>
    svg("tspan", { class: colour ? "named" : false, style: colour && `--series: ${colour}` }, text),
  );
  const y = frame.pixels([0, scale.to])[1] - 8;
  return svg("text", { x: frame.left, y, class: "inset" }, spans);
}

function titles(store, frame, bands) {
  const flagged = store.job === "queue" ? store.metric("flagged").name : "Flagged";
  const [first, second] = Object.entries(SHARES).map(([key, colour]) => [store.metric(key).name, colour]);
  const parts = [[`${flagged}: `], [jobWords(store).found, "#1b7fc4"], [" + "], ["false alarms", "#e6a100"]];
  const { capacity, marks_excess: marksExcess } = store.data.chart;
  if (capacity !== null) parts.push(["\u2003╌ Capacity"], ...(marksExcess ? [[" ▾ over", "#d55e00"]] : []));
  return [
    title(frame, bands.alerts, parts),
    title(frame, bands.shares, [[`━ ${first[0]}`, first[1]], ["\u2003"], [`┅ ${second[0]}`, second[1]]]),
    ...(bands.money ? [title(frame, bands.money, [[store.metric("net_saving").name]])] : []),
  ];
}

function capacityMarks(store, frame, tables, scale, across) {
  const { capacity, marks_excess: marksExcess } = store.data.chart;
  if (capacity === null) return [];
  const y = frame.pixels([0, scale.at(capacity)])[1];
  const mark = ({ tp, fp }, place) => {
    const [x, top] = frame.pixels([across(place), scale.at(tp + fp)]);
    return marksExcess && tp + fp > capacity * (1 + 1e-12) ? `M${x},${top - 2}l-4,-6h8Z` : "";
  };
  return [
    svg("g", { class: "capacity" }, chartLine(frame.left, y, frame.right, y, "most")),
    svg("path", { class: "bars fn", d: tables.map(mark).join("") }),
  ];
}

/** The handle stands at the alerts of a mean period. */
function meanHandle(frame, [x, y], colour) {
  const line = svg("path", { d: `M${frame.left},${y}H${x}`, class: "line thin", style: `--series: ${colour}` });
  return svg("g", {}, line, handleAt(frame, [x, y], colour));
}

function shareLines(store, frame, tables, scale, across) {
  return Object.entries(SHARES).flatMap(([key, colour], line) => {
    const trace = tables.map((table, place) => frame.pixels([across(place), scale.at(valueOf(store, key, table))]));
    const isAlone = (place) => [place - 1, place + 1].every((other) => !Number.isFinite(trace[other]?.[1]));
    const dots = trace.filter(([, y], place) => Number.isFinite(y) && (trace.length <= MOST_DOTS || isAlone(place)));
    const style = `--series: ${colour}`;
    return [
      svg("path", { d: pathOf(trace), class: line ? "line dashed" : "line", style }),
      svg("path", { d: dots.map((dot) => `M${dot}h0`).join(""), class: "line dots", style }),
    ];
  });
}

function periodText(store, table, place) {
  const { period, starts, is_partial: isPartial, has_money: hasMoney } = store.data.chart;
  const figures = [...Object.keys(SHARES), ...(hasMoney ? ["net_saving"] : [])].map((key) => {
    const [metric, value] = [store.metric(key), valueOf(store, key, table)];
    return `${metric.phrase} ${fixedText(value, metricDecimals(metric, value))}`;
  });
  const start = `${starts[place]}${isPartial[place] ? " (part)" : ""}`;
  const name = period === "day" ? start : `${period[0].toUpperCase()}${period.slice(1)} from ${start}`;
  const flagged = `${casesText(store.score, table.tp + table.fp)} ${store.job === "queue" ? "alerts" : "flagged"}`;
  return `${name}: ${[flagged, ...figures].join(", ")}`;
}

export function chart(store) {
  const reading = html("p", { class: "period-reading" });
  let [bands, tables, shown, pointed] = [null, [], null, null];
  let grasped = null; // the alerts' scale when a drag began. One that grew with the bars would run away from the pointer

  const part = plot(store, () => {
    const { starts, period, worked } = store.data.chart;
    const counts = partCounts(store);
    const across = (place) => (END * (place + 0.5)) / starts.length;
    const means = counts.along().map(({ tp, fp }) => (tp + fp) / Math.max(worked, 1));
    const step = Math.ceil(starts.length / MOST_DATES);
    const date = (start) => start.slice(0, { year: 4, month: 7 }[period] ?? 10);
    bands = bandsFor(store, counts.at(store.index));
    const { alerts, shares, money } = bands;
    return {
      label: `The results of each ${period}`,
      x: shareScale(
        "",
        starts.flatMap((start, place) => (place % step ? [] : [[across(place), date(start)]])),
      ),
      y: shareScale(
        "",
        Object.values(bands).flatMap((each) => each.ticks),
      ),
      lines: [],
      rowAt(_, y, frame) {
        const height = Math.min((frame.bottom - y) / frame.height, grasped.to);
        return nearest(means.length, (index) => Math.abs(grasped.at(means[index]) - height));
      },
      marks: (frame) => titles(store, frame, bands),
      moving(frame) {
        shown = frame;
        const place = Math.min(pointed ?? Infinity, starts.length - 1);
        setText(reading, periodText(store, tables[place], place));
        const width = (END * frame.width) / starts.length;
        const shade = { x: frame.left + place * width, y: frame.top, width: Math.max(width, 2), height: frame.height };
        const savings = () => tables.map((table) => [0, valueOf(store, "net_saving", table)]);
        const mean = frame.pixels([1, alerts.at(means[store.index])]);
        const found = tables.map(({ tp }) => [0, tp]);
        const alarms = tables.map(({ tp, fp }) => [tp, tp + fp]);
        return [
          svg("rect", { class: "shade", ...shade }),
          bars(frame, found, alerts, "bars tp"),
          bars(frame, alarms, alerts, "bars fp"),
          ...capacityMarks(store, frame, tables, alerts, across),
          ...shareLines(store, frame, tables, shares, across),
          money ? bars(frame, savings(), money, "savings") : "",
          store.data.is_frozen ? "" : meanHandle(frame, mean, store.score.colour),
        ];
      },
    };
  });

  function point(event) {
    if (store.dragging || !shown) return;
    grasped = bands.alerts;
    const box = part.surface.getBoundingClientRect();
    const share = (event.clientX - box.left - shown.left) / (END * shown.width);
    pointed = Math.max(Math.floor(share * tables.length), 0);
    const isOnAlerts = event.clientY - box.top <= shown.pixels([0, bands.alerts.at(0)])[1] + 12;
    part.surface.style.cursor = isOnAlerts && !store.data.is_frozen ? "ns-resize" : "default";
    if (!isOnAlerts) event.stopPropagation(); // a press on a lower band only reads its period
    part.update();
  }
  part.element.addEventListener("pointermove", point, true);
  part.element.addEventListener("pointerdown", point, true);
  part.element.append(reading);

  const fits = (table) =>
    bands.alerts.holds(table.tp + table.fp) && (bands.money?.holds(valueOf(store, "net_saving", table)) ?? true);
  return {
    ...part,
    update() {
      tables = partCounts(store).at(store.index);
      if (!tables.every(fits)) part.draw();
      part.update();
    },
  };
}
