// The flagged and the others over time: Kaplan–Meier curves, or cumulative incidence if other events compete.
import { chartLine, chartText, shortened } from "../shared/chart.js";
import { html, setAttributes, setText, svg } from "../shared/dom.js";
import { countText, decoded, fixedText } from "../shared/format.js";
import { jobWords } from "../shared/job.js";
import { horizonText, movesHorizon, roundStep, timeText } from "./horizon.js";
import { incidenceOf } from "./weights.js";

const TOP = 26;
const NAME_WIDTH = 8.5; // in em, roughly
const SHARES = [0, 0.2, 0.4, 0.6, 0.8, 1];

/** The flagged, and then the others: how many they are, and their curve. Nothing while only the server could tell. */
export function groupsOf({ score, threshold, isAtPoint, data }) {
  const { patients, levels } = score.follow_up;
  if (!patients) return isAtPoint ? data.point.groups : null;
  const passes = (value) => threshold !== null && (score.lower ? value <= threshold : value >= threshold);
  const flaggedLevels = levels.threshold.filter((value) => passes(decoded(value))).length;
  return [true, false].map((isFlagged) => {
    const isIncluded = (place) => patients.level[place] < flaggedLevels === isFlagged;
    const count = patients.level.filter((_, place) => isIncluded(place)).length;
    return { count, steps: incidenceOf(patients, isIncluded) };
  });
}

function survivalChart(store) {
  const { has_competing: rises, event, unit } = store.data.follow_up;
  let [left, width, bottom, em] = [0, 0, 0, 0];
  const across = (time) => left + (width * time) / store.data.follow_up.last;
  const shown = (incidence) => (rises ? incidence : 1 - incidence);
  const down = (share) => bottom - share * (bottom - TOP);
  const [still, moving] = [svg("g"), svg("g")];
  const label = `${rises ? "Cumulative incidence" : "Kaplan–Meier curves"} of the flagged and the others`;
  const canvas = svg("svg", { role: "img", "aria-label": label }, still, moving);
  const surface = html("div", { class: "surface", tabindex: -1 }, canvas);
  movesHorizon(surface, store, (x) => ((x - left) / width) * store.data.follow_up.last);
  const curves = ["flagged", "others"].map((key) => ({
    line: svg("path", { class: `survival ${key}` }),
    dot: svg("circle", { r: 4.5, class: `reached ${key}` }),
    figure: chartText(0, 0, "", { class: "remarked strong", "data-reached": key }),
    name: chartText(0, 0, "", { class: `remarked strong ${key}`, "text-anchor": "end", "data-group": key }),
  }));
  const [cut, cutName] = [chartLine(0, TOP - 4, 0, 0, "cut"), chartText(0, TOP - 9, "", { class: "title strong" })];
  moving.append(
    cut,
    cutName,
    ...["line", "dot", "name", "figure"].flatMap((part) => curves.map((curve) => curve[part])),
  );

  function draw() {
    if (!surface.clientWidth) return;
    const { last } = store.data.follow_up;
    em = parseFloat(getComputedStyle(surface).fontSize) || 15;
    left = 3.6 * em;
    width = Math.max(60, surface.clientWidth - left - 0.5 * em);
    bottom = Math.max(80, surface.clientHeight - 2.7 * em);
    const step = roundStep(last / 2.6);
    const times = Array.from({ length: Math.floor(last / step) + 1 }, (_, place) => place * step);
    const name = shortened(event, 18);
    still.replaceChildren(
      ...times.flatMap((time) => [
        chartLine(across(time), TOP, across(time), bottom, "grid"),
        chartText(across(time), bottom + 1.1 * em, timeText(time)),
      ]),
      ...SHARES.flatMap((share) => [
        chartLine(left, down(share), left + width, down(share), "grid"),
        chartText(left - 6, down(share) + 4, `${Math.round(100 * share)}%`, { "text-anchor": "end" }),
      ]),
      chartText(left + width / 2, bottom + 2.3 * em, unit ? `Follow-up (${unit})` : "Follow-up", { class: "title" }),
      chartText(0, 0, `${rises ? "With" : "Without"} the event (${name})`, {
        class: "title",
        transform: `translate(${0.8 * em},${(TOP + bottom) / 2}) rotate(-90)`,
      }),
    );
    setAttributes(cut, { y2: bottom });
  }

  /** The upper curve's name stands above all of its last part, and the lower one's under it. */
  function placeNames(groups) {
    const since = Math.max(0, 1 - (NAME_WIDTH * em) / width) * store.data.follow_up.last;
    const heights = groups.map(({ steps }) => {
      const ends = [steps.findLast(([time]) => time <= since), steps.at(-1)];
      return steps.length ? ends.map(([, incidence]) => down(shown(incidence))) : [bottom];
    });
    const upper = heights[0].at(-1) <= heights[1].at(-1) ? 0 : 1;
    const above = Math.min(Math.max(Math.min(...heights[upper]) - 0.5 * em, TOP + em), bottom - 1.6 * em);
    let under = Math.max(...heights[1 - upper]) + 1.2 * em;
    if (under > bottom - 3) under = Math.min(...heights[1 - upper]) - 0.5 * em;
    curves.forEach(({ name }, place) =>
      setAttributes(name, { x: left + width - 3, y: place === upper ? above : Math.max(under, above + 1.2 * em) }),
    );
  }

  function update() {
    if (!surface.clientWidth) return;
    const { horizon } = store.view;
    const x = across(horizon);
    setAttributes(cut, { x1: x, x2: x });
    setAttributes(cutName, { x: Math.min(x, left + width - 2 * em) });
    setText(cutName, horizonText(store.data.follow_up, horizon));
    moving.style.setProperty("--series", store.score.colour);
    const groups = groupsOf(store);
    moving.classList.toggle("stale", !groups);
    groups?.forEach(({ count, steps }, place) => {
      const { line, dot, figure, name } = curves[place];
      const path = steps.map(([time, incidence]) => `H${across(time).toFixed(1)}V${down(shown(incidence)).toFixed(1)}`);
      line.setAttribute("d", `M${left},${down(shown(0))}${path.join("")}`);
      const reached = steps.at(-1)?.[0] >= horizon ? shown(steps.findLast(([time]) => time <= horizon)[1]) : null;
      setAttributes(dot, { cx: x, cy: down(reached ?? 0), visibility: reached === null && "hidden" });
      // Left of the horizon, on the side that the curve has not reached yet.
      const isNearAxis = x - left < 2.5 * em;
      const y = Math.min(Math.max(down(reached ?? 0) + (rises ? -0.4 : 1) * em, TOP + em), bottom - 3);
      setAttributes(figure, { x: x + (isNearAxis ? 7 : -7), y, "text-anchor": isNearAxis ? "start" : "end" });
      setText(figure, reached === null ? "" : `${fixedText(100 * reached, 0)}%`);
      setText(name, `${jobWords(store).decisions[place]} (n = ${countText(count)})`);
    });
    if (groups) placeNames(groups);
  }
  return { surface, draw, update };
}

/** The curves share their place with `other`, the chart of the scores by class. */
export function survivalBeside(store, other) {
  const children = [survivalChart(store), other];
  const names = [store.data.follow_up.has_competing ? "Cumulative incidence" : "Kaplan–Meier", "Scores by class"];
  function show(chosen) {
    store.middleChart = chosen;
    children.forEach(({ surface }, place) => {
      surface.hidden = place !== chosen;
      tabs[place].setAttribute("aria-pressed", String(place === chosen));
    });
  }
  const tabs = names.map((name, place) => html("button", { type: "button", onclick: () => show(place) }, name));
  show(store.middleChart ?? 0);
  return {
    children,
    element: html(
      "section",
      { class: "distribution" },
      html("div", { class: "tabs", role: "group", "aria-label": "Kind of chart" }, tabs),
      children.map(({ surface }) => surface),
    ),
  };
}
