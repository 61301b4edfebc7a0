// The controls for a score for each class: where to abstain, and the weight of one class.
import { field, html, nearest, setText } from "../shared/dom.js";
import { hundredths, typedNumber } from "../shared/format.js";
import { stopSlider } from "../shared/slider.js";
import { ABSTENTION } from "./store.js";
import { className, percentText } from "./words.js";

function sliderOf(store, label, control) {
  return stopSlider(label, store.handleOf(control), (share) => {
    const at = store.movesOf(control())?.at ?? [0];
    return nearest(at.length, (stop) => Math.abs(at[stop] - share));
  });
}

/** Python counts any value. A report has only its stops. */
function take(store, control, value, fields) {
  store.chart(control);
  if (!store.isOffline) return store.change({ ...fields, objective: null });
  const { stops } = store.movesOf(control);
  const stop = value === null ? 0 : nearest(stops.length, (place) => Math.abs((stops[place] ?? NaN) - value));
  store.move(control, stop);
  if (stops[stop] !== value) store.say(`This report has no counts at ${value}. The nearest are shown.`);
}

export function abstentionControl(store) {
  const slider = sliderOf(store, "Threshold for abstaining", () => ABSTENTION);
  const box = field({ "aria-label": "Abstain below", placeholder: "never" }, (text) => {
    const number = typedNumber(text.replace(/%$/, ""));
    const isShare = text.endsWith("%") && store.data.range[1] <= 1;
    const level = ["", "never"].includes(text.toLowerCase()) ? null : isShare ? hundredths(number) : number;
    if (level !== null && !Number.isFinite(level)) store.say(`"${text}" is not a number. Type one such as 0.6.`);
    else take(store, ABSTENTION, level, { abstain_below: level });
  });
  const words = html("label", { class: "group" }, "Abstain if the highest score is below", box.input);
  return {
    element: html("div", { class: "controls" }, words, slider.element),
    update() {
      const level = store.view.abstain_below;
      const [min, max] = store.data.range;
      const rule = level === null ? "never abstain" : `abstain below ${level}`;
      box.show(level === null ? "" : String(level));
      slider.show(store.data.abstention.at[store.stopOf(ABSTENTION)], {
        now: Math.min(Math.max(level ?? min, min), max),
        min,
        max,
        text: `${rule}: ${percentText(store.figures.totals.coverage)} of cases decided`,
      });
    },
  };
}

export function weightControl(store) {
  const code = () => store.view.in_view;
  const names = html(
    "select",
    { "aria-label": "Class", onchange: () => store.chart(names.selectedIndex) },
    store.data.names.map((name, each) => html("option", { title: name }, className(store, each, 80))),
  );
  if (store.data.why_no_weights)
    return {
      element: html(
        "div",
        { class: "controls" },
        html("label", { class: "group" }, "Class", names),
        html("small", {}, store.data.why_no_weights),
      ),
      draw: () => (names.selectedIndex = code()),
    };
  const slider = sliderOf(store, "Weight of the class", code);
  const box = field({ "aria-label": "Weight" }, (text) => {
    const weight = text ? typedNumber(text) : 1;
    const weights = store.view.weights.map((other, place) => (place === code() ? weight : other));
    if (weight > 0 && Number.isFinite(weight)) take(store, code(), weight, { weights });
    else store.say(`"${text}" is not a weight. Type a number above 0, such as 2.`);
  });
  const words = html("div", { class: "group" }, "Multiply the score of", names, "by", box.input);
  return {
    element: html("div", { class: "controls" }, words, slider.element),
    draw: () => (names.selectedIndex = code()),
    update() {
      const moves = store.movesOf(code());
      const weight = store.view.weights[code()];
      box.show(String(weight));
      if (!moves) return;
      slider.show(moves.at[store.stopOf(code())], {
        now: weight,
        min: moves.stops[0],
        max: moves.stops.at(-1),
        text: `${store.data.names[code()]} times ${weight}: recall ${percentText(store.figures.classes[code()].recall)}`,
      });
    },
  };
}

export function remark(store) {
  const element = html("p", { class: "note remark", role: "status" });
  return { element, update: () => setText(element, store.remark) };
}
