// The line under the threshold's: the horizon in words, its slider, and how many have had the event by then.
import { field, followsPointer, html, setAttributes, setText } from "../shared/dom.js";
import { countText, typedNumber } from "../shared/format.js";
import { classLead } from "../shared/job.js";

const KEY_STEPS = { ArrowRight: 1, ArrowUp: 1, PageUp: 10, ArrowLeft: -1, ArrowDown: -1, PageDown: -10 };
const ABOUT_STEPS = 60;
const DAYS_IN_YEAR = 365.25;

/** 1, 2 or 5 times a power of ten: the largest that is at most `size`. */
export function roundStep(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * [5, 2, 1].find((factor) => factor * power <= size * (1 + 1e-9));
}

export const timeText = (time) => String(Number(time.toPrecision(10)));

/** As `time_text` has it in data/follow_up/clock.py. */
export function horizonText({ unit }, time) {
  const years = Math.round(time / DAYS_IN_YEAR);
  if (unit === "days" && years && Math.abs(time - years * DAYS_IN_YEAR) < 1)
    return horizonText({ unit: "years" }, years);
  if (!unit) return `time ${timeText(time)}`;
  return `${timeText(time)} ${time === 1 ? unit.replace(/s$/, "") : unit}`;
}

/** `stop` gives the nearest round horizon that can be had. Among days, a whole year is round too. */
function stopsOf({ least, most, unit }) {
  const step = roundStep((most - least || most) / ABOUT_STEPS);
  const [first, last] = [Math.ceil(least / step) * step, Math.floor(most / step) * step];
  const stop = (time) => {
    const round = Math.min(Math.max(Math.round(time / step) * step, first), last);
    const wholeYears = Math.round(Math.round(round / DAYS_IN_YEAR) * DAYS_IN_YEAR);
    const isNearYear = unit === "days" && Math.abs(round - wholeYears) < step / 2;
    return Math.min(Math.max(isNearYear ? wholeYears : Number(round.toPrecision(10)), least), most);
  };
  return { step, stop };
}

/** Lets a pointer or a key move the horizon. `timeAt(x, box)` turns a place in `surface` into a time. */
export function movesHorizon(surface, store, timeAt) {
  const moveNear = (time) => store.moveHorizon(stopsOf(store.data.follow_up).stop(time));
  followsPointer(surface, store, (x, y, box) => moveNear(timeAt(x, box)));
  setAttributes(surface, {
    onkeydown(event) {
      const steps = { ...KEY_STEPS, Home: -Infinity, End: Infinity }[event.key];
      if (!steps) return;
      event.preventDefault();
      moveNear(store.view.horizon + steps * (event.shiftKey ? 10 : 1) * stopsOf(store.data.follow_up).step);
      store.commitSoon();
    },
  });
}

function takeTyped(store, text) {
  const { follow_up } = store.data;
  const { least, most, unit } = follow_up;
  const time = typedNumber(unit ? text.toLowerCase().replace(new RegExp(`${unit}?$`), "") : text);
  if (!Number.isFinite(time)) return store.say(`"${text}" is not a clear horizon. Type one such as 5 or 1826.`);
  if (time < least || time > most) {
    const cause = time < least ? "No one has had the event" : "Too few are still at risk";
    const range = `${timeText(least)} to ${timeText(most)} ${unit}`.trim();
    return store.say(`${cause} at ${horizonText(follow_up, time)}. The horizon can be from ${range}.`);
  }
  store.moveHorizon(time);
  store.commit();
}

function slider(store) {
  const [fill, thumb] = [html("div", { class: "fill" }), html("div", { class: "thumb" })];
  const element = html("div", { class: "slider", role: "slider", tabindex: 0, "aria-label": "Horizon" }, fill, thumb);
  movesHorizon(element, store, (x, box) => {
    const { least, most } = store.data.follow_up;
    return least + ((most - least) * x) / box.width;
  });
  return {
    element,
    update() {
      const { follow_up } = store.data;
      const { least, most } = follow_up;
      const { horizon } = store.view;
      const at = 100 * Math.min(Math.max((horizon - least) / (most - least) || 0, 0), 1);
      thumb.style.left = `${at}%`;
      fill.style.cssText = `left: 0; width: ${at}%`;
      setAttributes(element, {
        "aria-valuemin": least,
        "aria-valuemax": most,
        "aria-valuenow": horizon,
        "aria-valuetext": horizonText(follow_up, horizon),
      });
    },
  };
}

export function horizonControls(store) {
  const { data } = store;
  const event = `${classLead(data)} ${data.follow_up.event}`.trim();
  const lead = ["Horizon:", html("b", { class: "name", title: event }, event), "by"];
  const tally = html("small", { class: "tally", "data-follow-up": "sizes" });
  const line = (...parts) => html("div", { class: "controls horizon" }, ...parts, tally);
  function showTally() {
    const { cases, controls, censored } = store.score.follow_up.sizes;
    const found = `${countText(cases)} events, ${countText(controls)} controls, ${countText(censored)} censored earlier`;
    setText(tally, store.awaitsHorizon ? data.follow_up.on_release : found);
  }
  if (!data.follow_up.can_move) {
    const fixed = html("b", {}, horizonText(data.follow_up, store.view.horizon));
    return { element: line(html("div", { class: "group" }, lead, fixed)), update: showTally };
  }
  const box = field({ class: "time", "aria-label": "Time of the horizon" }, (text) => takeTyped(store, text));
  const children = [slider(store)];
  return {
    children,
    element: line(html("div", { class: "group" }, lead, box.input, data.follow_up.unit), children[0].element),
    update() {
      box.show(timeText(store.view.horizon));
      showTally();
    },
  };
}
