// The limit on a gap between segments: in which metric, and how wide.
import { field, html, nearest, setText } from "../shared/dom.js";
import { fixedText, hundredths, typedNumber } from "../shared/format.js";
import { metricValue } from "../shared/formula.js";
import { stopSlider } from "../shared/slider.js";
import { steppedControl } from "./budget.js";

export const pointsText = (gap) => String(Number((100 * gap).toPrecision(10)));
export const gapPhrase = (store, key) => (key === "flagged" ? "share flagged" : store.metric(key).phrase);

/** Each segment's value, at its own prevalence, as in evaluation/parity.py. */
export function segmentValues(store, key) {
  const metric = store.metric(key);
  return store.segments.map((segment, place) => {
    const counts = segment.counts(store.choice[place]);
    const value = metricValue(metric, counts, { prevalence: null });
    return key === "flagged" ? value / (segment.positives + segment.negatives) : value;
  });
}

function widestGap(store, key) {
  const values = segmentValues(store, key).filter((value) => !Number.isNaN(value));
  return values.length ? Math.max(...values) - Math.min(...values) : NaN;
}

const stopsOf = (store) => store.data.gaps?.gaps ?? [1];
export const gapShare = (store, gap) => Math.min(gap / (stopsOf(store).at(-1) || 1), 1);
export const gapAt = (store, share) =>
  nearest(stopsOf(store).length, (index) => Math.abs(gapShare(store, stopsOf(store)[index]) - share));

export const gapControl = (store) =>
  steppedControl(
    store,
    () => stopsOf(store),
    () => store.gapLimit.gap,
    (gap) => store.setGap(gap),
  );

/** A new limit starts at the present gap, so that it costs nothing until it is dragged. */
function metricChoice(store) {
  function choose() {
    const { rule } = store.view;
    const key = select.value;
    const others = (rule.parity ?? []).slice(1).filter((limit) => limit.key !== key);
    const gap = key && widestGap(store, key);
    const limit = { key, gap: Number.isNaN(gap) ? 1 : hundredths(Math.max(Math.ceil(100 * gap - 1e-9), 0)) };
    store.applyRule({ ...rule, parity: key ? [limit, ...others] : others });
  }
  const select = html(
    "select",
    { "aria-label": "Metric of the gap", onchange: choose, disabled: !store.send },
    html("option", { value: "" }, "nothing"),
    store.data.gap_keys.map((key) => html("option", { value: key }, gapPhrase(store, key))),
  );
  return select;
}

export function gapLine(store) {
  const select = metricChoice(store);
  const box = field({ class: "points", "aria-label": "Widest gap, in percentage points" }, (text) => {
    const points = typedNumber(text.replace("%", ""));
    if (!(points >= 0 && points <= 100)) return store.say(`"${text}" is not a gap. Type from 0 to 100 points.`);
    store.setGap(hundredths(points));
    if (store.unreported) store.commit();
  });
  const slider = stopSlider("Gap", gapControl(store), (share) => gapAt(store, share));
  const size = html("div", { class: "group" }, "to", box.input, "percentage points");
  const reached = html("small", { class: "reached" });
  const element = html(
    "div",
    { class: "controls gap-line" },
    html("div", { class: "group" }, "Limit the gap between segments in", select),
    size,
    slider.element,
    reached,
  );
  return {
    element,
    update() {
      const limit = store.gapLimit;
      element.hidden = !limit && (!store.send || store.segments.length < 2);
      select.value = limit?.key ?? "";
      size.hidden = reached.hidden = !limit;
      slider.element.hidden = !limit || !store.data.gaps;
      if (!limit) return;
      box.show(pointsText(limit.gap));
      const text = `${pointsText(limit.gap)} percentage points`;
      const max = Math.max(stopsOf(store).at(-1), limit.gap);
      slider.show(gapShare(store, limit.gap), { now: limit.gap, min: 0, max, text });
      setText(reached, `The widest gap is ${fixedText(100 * widestGap(store, limit.key), 1)} points.`);
    },
  };
}
