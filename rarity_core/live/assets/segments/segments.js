// Puts the view of segments together, from its own parts and those of the panel. See panel/panel.js for a part.
import { headline } from "../panel/headline.js";
import { mountParts, sentenceAndJob } from "../panel/panel.js";
import { settings } from "../panel/settings.js";
import { noteStack, remark } from "../panel/words.js";
import { html, setText } from "../shared/dom.js";
import { contingencyTable } from "../shared/table.js";
import { besideOne, budgetLine } from "./budget.js";
import { segmentCurves } from "./curves.js";
import { gapLine } from "./gap.js";
import { SegmentStore } from "./store.js";
import { tradeOff } from "./trade_off.js";

const MANY = 6; // with more segments, the curves take the room of two columns

/** Only Python can cross-validate, so the answer is dimmed until it has done so for what is on the screen. */
function verdict(store) {
  const [answer, detail] = [html("b"), html("span")];
  const again = html(
    "button",
    { type: "button", onclick: () => store.applyRule(store.view.rule) },
    "Let the rule pick",
  );
  const element = html("p", { class: "note verdict", role: "status" }, answer, " ", detail, again);
  return {
    element,
    update() {
      const { verdict } = store.data;
      element.hidden = !verdict;
      again.hidden = store.data.view.follows[0];
      element.classList.toggle("stale", store.waiting || !store.isAtPoint);
      setText(answer, verdict?.headline ?? "");
      setText(detail, verdict?.detail ?? "");
    },
  };
}

/** They are dimmed while the thresholds move, except for the one that is about moving them. */
function notes(store) {
  const { element, show } = noteStack();
  const line = ({ code, text }) => html("p", { class: code === "drag_near_best" ? "note" : "note of-point" }, text);
  return {
    element,
    draw: () => show(store.data.point.notes.map(line)),
    update: () => element.classList.toggle("moved", !store.isAtPoint),
  };
}

/** A report has no settings, since it could not find the best thresholds for other costs. */
export function mount(parent, data, send) {
  const store = new SegmentStore(data, send);
  const panel = mountParts(parent, store, {
    above: [verdict, budgetLine, gapLine, ...(send ? [settings] : []), remark, besideOne],
    views: [segmentCurves, tradeOff, contingencyTable],
    below: [headline, sentenceAndJob, notes],
    kind: () => (store.segments.length > MANY ? "segments many" : "segments"),
    builtFrom: () => [store.job, store.data.view.active, store.score.lower, store.segments.map(({ title }) => title)],
  });
  return { receive: (fresh) => store.receive(fresh), remove: panel.remove };
}
