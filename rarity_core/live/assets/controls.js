// The top line: the rule in words, the slider, and pinning.
import { draggable, field, html, setAttributes, setText } from "./dom.js";
import { countText, encoded, ruleText, thresholdText, typedCount, typedNumber } from "./format.js";
import { picker } from "./picker.js";

function slider(store) {
  const fill = html("div", { class: "fill" });
  const thumb = html("div", { class: "thumb" });
  const element = html("div", { class: "slider", role: "slider", tabindex: 0, "aria-label": "Threshold" }, fill, thumb);
  draggable(element, store, (x, _, box) => store.score.indexNear(x / box.width));
  let range = [0, 0];
  return {
    element,
    draw() {
      const finite = store.score.threshold.filter(Number.isFinite);
      range = [Math.min(finite[0] ?? 0, finite.at(-1) ?? 0), Math.max(finite[0] ?? 0, finite.at(-1) ?? 0)];
      setAttributes(element, { "aria-valuemin": range[0], "aria-valuemax": range[1] });
    },
    update() {
      const { score, threshold, counts } = store;
      const at = score.at[store.index] * 100;
      thumb.style.left = `${at}%`;
      fill.style.cssText = score.lower ? `left: 0; width: ${at}%` : `right: 0; width: ${100 - at}%`;
      setAttributes(element, {
        "aria-valuenow": Math.min(Math.max(threshold ?? range[score.lower ? 0 : 1], range[0]), range[1]),
        "aria-valuetext": `${ruleText(score, threshold)}: ${countText(counts.tp + counts.fp)} rows flagged`,
      });
    },
  };
}

export function controls(store) {
  const names = html(
    "select",
    { "aria-label": "Active score", onchange: () => store.change({ score: names.selectedIndex }) },
    store.scores.map((score) => html("option", {}, score.name)),
  );
  const sign = html("b");
  const value = field({ class: "value", "aria-label": "Cut-off value", placeholder: "never" }, (text) => {
    const threshold = text === "" ? null : typedNumber(text);
    if (Number.isNaN(threshold)) store.say(`"${text}" is not a clear number. Type one such as 0.5 or 1234.`);
    else store.typeThreshold(threshold);
  });
  const rows = field({ class: "rows", "aria-label": "Rows to flag", inputmode: "numeric" }, (text) => {
    if (Number.isNaN(typedCount(text))) store.say(`"${text}" is not a whole number of rows.`);
    else store.typeFlagged(typedCount(text));
  });
  const isPinned = () => store.view.pins.some(([s, at]) => s === store.view.score && at === encoded(store.threshold));
  const pin = html("button", {
    type: "button",
    class: "pin",
    onclick: () => store.pin(),
  });
  const children = [slider(store), ...(store.send ? [picker(store)] : [])];
  const name =
    store.scores.length > 1 ? names : html("b", { class: "name", title: store.score.name }, store.score.name);
  return {
    children,
    element: html(
      "div",
      { class: "controls" },
      html("div", { class: "group" }, "Flag when", name, sign, value.input),
      html("div", { class: "group" }, "that is", rows.input, "rows"),
      children.map((child) => child.element),
      pin,
    ),
    draw() {
      names.selectedIndex = store.view.score;
      setText(sign, store.score.lower ? "≤" : "≥");
      // Fixed widths keep the slider still during a drag.
      const longest = Math.max(4, ...store.score.threshold.map((threshold) => thresholdText(threshold).length));
      value.input.style.width = `${longest + 3}ch`;
      rows.input.style.width = `${countText(store.score.positives + store.score.negatives).length + 3}ch`;
    },
    update() {
      sign.style.visibility = store.threshold === null ? "hidden" : "";
      value.show(thresholdText(store.threshold));
      rows.show(countText(store.counts.tp + store.counts.fp));
      const full = store.view.pins.length >= store.data.max_pins;
      pin.disabled = full || (isPinned() && !store.waiting);
      pin.title = full ? "Remove a pin below to add another" : "Keep this point, to compare it with others";
      setText(pin, isPinned() ? "Pinned ↓" : "Pin point");
    },
  };
}

export function bareSlider(store) {
  const [rule, part] = [html("b", { style: "min-width: 9em" }), slider(store)];
  return {
    children: [part],
    element: html("div", { class: "controls" }, rule, part.element),
    update: () =>
      setText(rule, store.threshold === null ? "Flag nothing" : `Flag ${ruleText(store.score, store.threshold)}`),
  };
}
