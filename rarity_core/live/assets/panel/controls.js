// The top line: the rule in words, the slider, and pinning.
import { cutoffBox } from "./cutoff.js";
import { draggable, field, html, setAttributes, setText } from "../shared/dom.js";
import { casesText, encoded, ruleText, typedCount, typedNumber } from "../shared/format.js";
import { caseNoun, jobWords } from "../shared/job.js";
import { picker } from "./picker.js";

const LETTER_WIDTH = 7; // in pixels, roughly

/** A rating's words under the slider, as many as have room. */
function sliderWords(score, width) {
  const labels = [];
  let taken = -Infinity;
  for (const [at, word] of score.is_ordinal ? score.axis.ticks : []) {
    const half = (LETTER_WIDTH * word.length) / 2;
    if (at * width - half < taken) continue;
    taken = at * width + half;
    labels.push(html("small", { style: `left: ${100 * at}%; transform: translateX(-50%)` }, word));
  }
  return labels;
}

export function slider(store) {
  const words = html("div", { class: "words", "aria-hidden": "true" });
  const fill = html("div", { class: "fill" });
  const thumb = html("div", { class: "thumb" });
  const element = html(
    "div",
    { class: "slider", role: "slider", tabindex: 0, "aria-label": "Threshold" },
    words,
    fill,
    thumb,
  );
  draggable(element, store, (x, _, box) => store.score.indexNear(x / box.width));
  let range = [0, 0];
  return {
    element,
    draw() {
      const finite = store.score.threshold.filter(Number.isFinite);
      range = [Math.min(finite[0] ?? 0, finite.at(-1) ?? 0), Math.max(finite[0] ?? 0, finite.at(-1) ?? 0)];
      setAttributes(element, { "aria-valuemin": range[0], "aria-valuemax": range[1] });
      words.replaceChildren(...sliderWords(store.score, element.clientWidth));
    },
    update() {
      const { score, threshold, counts } = store;
      const at = score.at[store.index] * 100;
      thumb.style.left = `${at}%`;
      fill.style.cssText = score.lower ? `left: 0; width: ${at}%` : `right: 0; width: ${100 - at}%`;
      setAttributes(element, {
        "aria-valuenow": Math.min(Math.max(threshold ?? range[score.lower ? 0 : 1], range[0]), range[1]),
        "aria-valuetext": `${ruleText(score, threshold)}: ${casesText(score, counts.tp + counts.fp)} ${caseNoun(store.data)} flagged`,
      });
    },
  };
}

/** The rule in words: the score, which can be chosen, and its cut-off. */
export function ruleControls(store, cutoff = cutoffBox) {
  const names = html(
    "select",
    { "aria-label": "Active score", onchange: () => store.change({ score: names.selectedIndex }) },
    store.scores.map((score) => html("option", {}, score.name)),
  );
  const sign = html("b");
  const value = cutoff(store);
  const name =
    store.scores.length > 1 ? names : html("b", { class: "name", title: store.score.name }, store.score.name);
  return {
    children: [value],
    element: html("div", { class: "group" }, jobWords(store).when, name, sign, value.element),
    draw() {
      names.selectedIndex = store.view.score;
      setText(sign, store.score.lower ? "≤" : "≥");
    },
    update() {
      sign.style.visibility = store.threshold === null ? "hidden" : "";
    },
  };
}

export function controls(store) {
  const rule = ruleControls(store);
  const noun = store.job === "queue" ? "alerts" : caseNoun(store.data);
  const rows = field({ class: "rows", "aria-label": "Rows to flag", inputmode: "numeric" }, (text) => {
    const hasFraction = store.score.decimals && /^[\d,]*\.\d+$/.test(text);
    const count = hasFraction ? typedNumber(text.replaceAll(",", "")) : typedCount(text);
    if (Number.isNaN(count)) store.say(`"${text}" is not a ${store.score.decimals ? "" : "whole "}number of ${noun}.`);
    else store.typeFlagged(count);
  });
  const isPinned = () => store.view.pins.some(([s, at]) => s === store.view.score && at === encoded(store.threshold));
  const pin = html("button", {
    type: "button",
    class: "pin",
    onclick: () => store.pin(),
  });
  const children = [slider(store), ...(store.send ? [picker(store)] : [])];
  return {
    children: [rule, ...children],
    element: html(
      "div",
      { class: "controls" },
      rule.element,
      html("div", { class: "group" }, "that is", rows.input, noun),
      children.map((child) => child.element),
      pin,
    ),
    draw() {
      // A fixed width keeps the slider still during a drag.
      const { score } = store;
      rows.input.style.width = `${casesText(score, score.positives + score.negatives).length + 3}ch`;
    },
    update() {
      rows.show(casesText(store.score, store.counts.tp + store.counts.fp));
      const full = store.view.pins.length >= store.data.max_pins;
      pin.disabled = full || (isPinned() && !store.waiting);
      pin.title = full ? "Remove a pin below to add another" : "Keep this point, to compare it with others";
      setText(pin, isPinned() ? "Pinned ↓" : "Pin point");
    },
  };
}
