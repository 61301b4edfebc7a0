// The outcome as a sentence in natural frequencies, and the notes under it.
import { horizonText } from "../follow_up/horizon.js";
import { html, setText } from "../shared/dom.js";
import { countText } from "../shared/format.js";
import { classLead, jobWords } from "../shared/job.js";

export function sentence(store) {
  const [crowd, positives, by, negatives] = [html("span"), html("span"), html("span"), html("span")];
  const marks = Object.fromEntries(["tp", "fn", "fp"].map((cell) => [cell, html("mark", { class: cell })]));
  const caveat = html(
    "small",
    {},
    "The shares of positives and of negatives that are flagged are taken to stay the same.",
  );
  const assume = html(
    "button",
    { type: "button", class: "link", onclick: () => store.openSettings() },
    "Another prevalence, or costs?",
  );
  const lead = classLead(store.data);
  const positive = html("b", {}, `${lead} ${store.data.positive}`.trim());
  const { found: foundWord } = jobWords(store);
  return {
    element: html(
      "p",
      { class: "sentence" },
      ...[crowd, positives, positive, by, ": ", marks.tp, " and ", marks.fn, ". "],
      ...[negatives, marks.fp, ". ", assume, caveat],
    ),
    update() {
      const { score, counts } = store;
      assume.hidden = store.showsSettings || store.leadsWithCosts;
      caveat.hidden = store.view.assumptions.prevalence === null;
      const { prevalence } = store;
      // A crowd large enough to hold ten of the rarer class.
      const size = 10 ** Math.max(3, Math.ceil(Math.log10(10 / Math.min(prevalence, 1 - prevalence)) - 1e-9));
      const ill = Math.round(size * prevalence);
      const found = Math.round((ill * counts.tp) / score.positives);
      const alarms = Math.round(((size - ill) * counts.fp) / score.negatives);
      const some = (expected, observed, one, many) =>
        expected
          ? `${countText(expected)} ${expected === 1 ? one : many}`
          : `${observed ? "fewer than 1" : "none"} ${one}`;
      setText(
        crowd,
        `Of every ${countText(size)} cases${store.view.assumptions.prevalence === null ? " like these" : " at the assumed prevalence"}, `,
      );
      setText(positives, `${countText(ill)} ${lead ? "have" : "are"} `);
      if (store.data.follow_up) setText(by, ` by ${horizonText(store.data.follow_up, store.view.horizon)}`);
      setText(marks.tp, some(found, counts.tp, `is ${foundWord}`, `are ${foundWord}`));
      setText(marks.fn, some(ill - found, counts.fn, "is missed", "are missed"));
      setText(negatives, `Of the other ${countText(size - ill)}, `);
      setText(marks.fp, some(alarms, counts.fp, "gets a false alarm", "get a false alarm"));
    },
  };
}

/** It stands above the charts, so it keeps its room during a drag: they must not move under the pointer. */
export function remark(store) {
  const element = html("p", { class: "note remark", role: "alert" });
  return {
    element,
    update() {
      element.style.visibility = store.remark ? "" : "hidden";
      if (!store.dragging) setText(element, store.remark);
    },
  };
}

/** Where notes are shown: the first `shown`, and the others one click away. */
export function noteStack() {
  const title = html("summary");
  const fold = html("details", { class: "fold more-notes" });
  const element = html("div", { class: "notes" });
  return {
    element,
    show(lines, shown = 1) {
      const folded = lines.slice(shown);
      setText(title, `${folded.length} more ${folded.length === 1 ? "note" : "notes"}`);
      fold.replaceChildren(title, ...folded);
      element.replaceChildren(...lines.slice(0, shown), ...(folded.length ? [fold] : []));
    },
  };
}

export function notes(store) {
  const { element, show } = noteStack();
  const button = (text, onclick) => store.send && html("button", { type: "button", onclick }, text);
  const keepWithin = () => button("Keep within the capacity", () => store.keepWithinCapacity("always"));
  const cures = {
    auc_below_half: () => button("Flip direction", () => store.ask({ lower: !store.score.lower })),
    pins_hidden: () => button("Flip it back", () => store.ask({ lower: !store.score.lower })),
    over_capacity: keepWithin,
    over_capacity_on_average: () => [
      keepWithin(),
      button("Keep within it on average", () => store.keepWithinCapacity("average")),
    ],
    costs_unused: () =>
      button("Use the costs", () => store.applyRule({ ...store.view.rule, objective: store.costObjective })),
  };
  let [ofScore, ofPoint] = [[], []];
  const line = ({ code, text }) => html("p", { class: "note" }, text, cures[code]?.());
  return {
    element,
    draw() {
      ofPoint = store.data.point.notes.map(line);
      ofScore = store.score.notes.map(line);
      // The horizon's own line has the counts of that note, and keeps up with a drag.
      const ofData = store.data.notes.filter(({ code }) => code !== "follow_up").map(line);
      const all = [...ofScore, ...ofPoint, ...ofData];
      // A note that offers a cure is never folded.
      const withCure = all.filter((note) => note.querySelector("button"));
      show([...new Set([...withCure, ...all])], Math.max(1, withCure.length));
    },
    // They keep their room, so that the page stays still during a drag.
    update() {
      for (const note of ofScore) note.style.visibility = store.isAtHorizon ? "" : "hidden";
      for (const note of ofPoint) note.style.visibility = store.isAtPoint ? "" : "hidden";
    },
  };
}
