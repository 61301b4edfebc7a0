// Ordered stages: a control for each cut-off, and each stage's scores with the lines to drag.
import { chartLine, chartText, fitted, textMeasurer } from "../shared/chart.js";
import { field, html, nearest, setAttributes, setText, svg } from "../shared/dom.js";
import { decoded, encoded, typedNumber } from "../shared/format.js";
import { moves, stopSlider } from "../shared/slider.js";
import { abridged } from "./words.js";

const [SIDE, TOP, BOTTOM] = [10, 44, 38];
const BARS = 48;

/** The place after the last stop, which no score reaches, lies at the end of the axis. */
const placeOf = ({ at, lower }, stop) => at[stop] ?? (lower ? 0 : 1);
const stopNear = (stages, share) => nearest(stages.at.length + 1, (stop) => Math.abs(placeOf(stages, stop) - share));
const cutText = (stages, stop) => stages.texts[stop] ?? "never";

function typeCutoff(store, place, text) {
  const { stages } = store.data;
  const known = [...stages.texts, "never"].findIndex((each) => each.toLowerCase() === (text.toLowerCase() || "never"));
  if (known >= 0) {
    store.moveCutoff(place, known);
    return store.exchange.flush();
  }
  const value = stages.is_ordinal ? NaN : typedNumber(text);
  if (Number.isNaN(value)) return store.say(`"${text}" is not a value of ${stages.name}.`);
  const reach = (cutoff) => (cutoff === null ? Infinity : (stages.lower ? -1 : 1) * decoded(cutoff));
  if (store.isOffline) {
    const stop = stages.stops.filter((each) => reach(each) < reach(value)).length;
    store.moveCutoff(place, stop);
    return store.say(`This report has no counts at ${text}. Those at the next cut-off are shown.`);
  }
  const cutoffs = store.view.cutoffs.map((cutoff, other) => {
    const isPassed = other < place ? reach(cutoff) > reach(value) : reach(cutoff) < reach(value);
    return other === place || isPassed ? encoded(value) : cutoff;
  });
  store.change({ cutoffs, objective: null });
}

function cutoffControl(store, place) {
  const stage = store.data.names[place + 1];
  const handle = store.handleOfCutoff(() => place);
  const slider = stopSlider(`Threshold for ${stage}`, handle, (share) => stopNear(store.data.stages, share));
  const box = field({ "aria-label": `Cut-off for ${stage}` }, (text) => typeCutoff(store, place, text));
  const { name, lower, unit } = store.data.stages;
  const words = html(
    "label",
    { class: "group" },
    html("b", { title: stage }, abridged(stage, 24)),
    `from ${abridged(name, 24)} ${lower ? "≤" : "≥"}`,
    box.input,
    unit,
  );
  return {
    element: html("div", { class: "controls" }, words, slider.element),
    update() {
      const { stages } = store.data;
      const stop = store.cuts[place];
      const [min, max] = store.data.range;
      const value = decoded(stages.stops[stop] ?? (lower ? min : max));
      box.show(cutText(stages, stop));
      slider.show(placeOf(stages, stop), {
        now: Math.min(Math.max(value, min), max),
        min,
        max,
        text: `${stage} from ${cutText(stages, stop)}`,
      });
    },
  };
}

export const cutoffControls = (store) => store.cuts.map((_, place) => cutoffControl(store, place));

function grip() {
  const label = chartText(0, 0, "", { class: "remarked strong" });
  const line = chartLine(0, TOP - 14, 0, 0, "cut");
  const knob = svg(
    "g",
    { transform: `translate(0,${TOP - 14})` },
    svg("rect", { x: -11, y: -9, width: 22, height: 18, rx: 9 }),
    svg("path", { d: "M-3,-4L-7,0L-3,4M3,-4L7,0L3,4" }),
  );
  return { element: svg("g", { class: "grip" }, line, knob, label), line, label };
}

export function stageChart(store) {
  const { names } = store.data;
  const still = svg("g");
  const [right, wrong] = [svg("path", { class: "bars tp" }), svg("path", { class: "bars fn hollow" })];
  const zones = names.map(() => chartText(0, TOP - 10, "", { class: "title" }));
  const headings = names.map(() => chartText(0, 0, "", { class: "remarked" }));
  const grips = store.cuts.map(grip);
  const layers = [still, right, wrong, ...zones, ...grips.map((each) => each.element), ...headings];
  const canvas = svg("svg", { role: "img", "aria-label": "Scores by stage, with a line at each cut-off" }, layers);
  const surface = html("div", { class: "surface", tabindex: -1 }, canvas);
  let [width, lane, bars, held] = [0, 0, [], 0];
  let shortNames = names;
  const headingText = (name, found, actual) => `Truly ${name}: ${store.cases(found)} of ${store.cases(actual)} right`;
  const across = (at) => SIDE + at * width;

  // The nearest line is taken. Of lines that lie together, it is the one on the pointer's side.
  surface.addEventListener("pointerdown", (event) => {
    const { stages } = store.data;
    const share = (event.clientX - surface.getBoundingClientRect().left - SIDE) / width;
    const nudge = stages.lower ? -1e-9 : 1e-9;
    held = nearest(grips.length, (place) => Math.abs(placeOf(stages, store.cuts[place]) + place * nudge - share));
  });
  moves(
    surface,
    store.handleOfCutoff(() => held),
    (x) => stopNear(store.data.stages, (x - SIDE) / width),
  );

  /** Runs of stops that share a bar, each with every stage's cases. */
  function barsOf({ at, counts }) {
    const found = [];
    at.forEach((share, stop) => {
      const bin = Math.min(Math.floor(share * BARS), BARS - 1);
      if (found.at(-1)?.bin !== bin) found.push({ bin, first: stop, cases: names.map(() => 0) });
      found.at(-1).end = stop + 1;
      counts.forEach((own, stage) => (found.at(-1).cases[stage] += own[stop]));
    });
    return found;
  }

  function draw() {
    const { stages } = store.data;
    width = Math.max(60, surface.clientWidth - 2 * SIDE);
    const bottom = Math.max(TOP + 60, surface.clientHeight - BOTTOM);
    lane = (bottom - TOP) / names.length;
    bars = barsOf(stages);
    const remarks = [stages.unit, stages.scale !== "linear" && `${stages.scale} scale`].filter(Boolean);
    const widthOf = textMeasurer(surface, 0.82);
    const scale = remarks.length ? ` (${remarks.join(", ")})` : "";
    const title = fitted((letters) => abridged(stages.name, letters) + scale, 80, width, widthOf);
    shortNames = names.map((name, stage) => {
      const { actual } = store.figures.classes[stage];
      const room = width - widthOf(headingText("", actual, actual));
      return fitted((letters) => abridged(name, letters), 40, room, widthOf);
    });
    const anchor = (at) => ({ "text-anchor": at < 0.05 ? "start" : at > 0.95 ? "end" : "middle" });
    still.replaceChildren(
      ...stages.ticks.flatMap(([at, text]) => [
        chartLine(across(at), TOP, across(at), bottom, "grid"),
        chartText(across(at), bottom + 15, text, anchor(at)),
      ]),
      ...names.map((_, stage) =>
        chartLine(SIDE, TOP + (stage + 1) * lane, across(1), TOP + (stage + 1) * lane, "base"),
      ),
      chartText(across(0.5), bottom + 33, title, { class: "title" }),
    );
    // The headings stand at the end that is farther from Python's cut-offs, whose lines would cross them.
    const places = stages.cuts.map((stop) => placeOf(stages, stop));
    const side = Math.min(...places) > 1 - Math.max(...places) ? 0 : 1;
    headings.forEach((heading, stage) =>
      setAttributes(heading, { x: across(side), y: TOP + stage * lane + 14, ...anchor(side) }),
    );
    for (const { line } of grips) setAttributes(line, { y2: bottom });
  }

  function drawBars() {
    const { counts } = store.data.stages;
    const edges = [0, ...store.cuts, Infinity];
    const paths = { right: "", wrong: "" };
    names.forEach((_, stage) => {
      const scale = Math.max(lane - 20, lane / 2) / Math.max(...bars.map((bar) => bar.cases[stage]));
      const base = TOP + (stage + 1) * lane;
      for (const { bin, first, end, cases } of bars) {
        if (!cases[stage]) continue;
        let inside = 0;
        for (let stop = Math.max(first, edges[stage]); stop < Math.min(end, edges[stage + 1]); stop++)
          inside += counts[stage][stop];
        const height = Math.max(2, cases[stage] * scale); // a lone case stays visible
        const [from, to] = [across(bin / BARS) + 1, across((bin + 1) / BARS) - 1];
        const split = base - (height * inside) / cases[stage];
        if (inside > 0) paths.right += `M${from},${base}H${to}V${split}H${from}Z`;
        if (inside < cases[stage]) paths.wrong += `M${from},${split}H${to}V${base - height}H${from}Z`;
      }
    });
    right.setAttribute("d", paths.right);
    wrong.setAttribute("d", paths.wrong);
  }

  function update() {
    const { stages } = store.data;
    const lines = store.cuts.map((stop) => across(placeOf(stages, stop)));
    const ends = stages.lower ? [across(1), ...lines, SIDE] : [SIDE, ...lines, across(1)];
    grips.forEach(({ element, label }, place) => {
      const isCrowded = place > 0 && Math.abs(lines[place] - lines[place - 1]) < 40;
      element.setAttribute("transform", `translate(${lines[place]},0)`);
      label.setAttribute("y", TOP - 28);
      setText(label, isCrowded ? "" : abridged(cutText(stages, store.cuts[place]), 12));
    });
    names.forEach((name, stage) => {
      const room = Math.floor((Math.abs(ends[stage + 1] - ends[stage]) - 26) / 7);
      const { right: found, actual } = store.figures.classes[stage];
      zones[stage].setAttribute("x", (ends[stage] + ends[stage + 1]) / 2);
      setText(zones[stage], room >= Math.min(name.length, 5) ? abridged(name, room) : "");
      setText(headings[stage], headingText(shortNames[stage], found, actual));
    });
    drawBars();
  }

  const key = html(
    "p",
    { class: "reading quiet" },
    "Each stage has its own height scale. Hollow bars are staged wrongly.",
  );
  const element = html("section", { class: "classes-stages", style: `--stages: ${names.length}` }, surface, key);
  return { surface, element, draw, update };
}
