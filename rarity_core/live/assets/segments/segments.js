// Puts the view of segments together, from its own parts and those of the panel. See panel/panel.js for a part.
import { headline } from "../panel/headline.js";
import { mountParts, sentenceAndJob } from "../panel/panel.js";
import { settings } from "../panel/settings.js";
import { remark } from "../panel/words.js";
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
  const element = html("p", { class: "note verdict", role: "status" }, answer, " ", detail);
  return {
    element,
    update() {
      const { verdict } = store.data;
      element.hidden = !verdict;
      element.classList.toggle("stale", store.waiting || !store.isAtPoint);
      setText(answer, verdict?.headline ?? "");
      setText(detail, verdict?.detail ?? "");
    },
  };
}

function notes(store) {
  const element = html("div", { class: "notes" });
  const back = () =>
    store.send ? store.applyRule(store.view.rule) : store.receive({ ...store.data, serial: store.serial });
  const byHand = html(
    "p",
    { class: "note" },
    "You set a threshold by hand, so the rule and its limits no longer act.",
    html(
      "button",
      { type: "button", onclick: back },
      store.send ? "Let the rule pick again" : "Back to the reported ones",
    ),
  );
  let lines = [];
  return {
    element,
    draw() {
      lines = store.data.point.notes.map(({ text }) => html("p", { class: "note" }, text));
      element.replaceChildren(byHand, ...lines);
    },
    update() {
      byHand.hidden = store.followsRule || (!store.send && store.isAtPoint);
      for (const line of lines) line.classList.toggle("stale", !store.isAtPoint);
    },
  };
}

export function mount(parent, data, send) {
  const store = new SegmentStore(data, send);
  const panel = mountParts(parent, store, {
    above: [verdict, budgetLine, gapLine, settings, remark, besideOne],
    views: [segmentCurves, tradeOff, contingencyTable],
    below: [headline, notes, sentenceAndJob],
    kind: () => (store.segments.length > MANY ? "segments many" : "segments"),
    builtFrom: () => [store.job, store.data.view.active, store.score.lower, store.segments.map(({ title }) => title)],
  });
  return { receive: (fresh) => store.receive(fresh), remove: panel.remove };
}
