// Many labels: their table and totals, above the ordinary panel of the one in view. See live/labels.py.
import { mountPanel } from "../panel/panel.js";
import { html, setText } from "../shared/dom.js";
import { encoded, ruleText } from "../shared/format.js";
import { areSame } from "./figures.js";
import { labelList } from "./list.js";
import { totalsTable } from "./totals.js";

export function mount(parent, first, send) {
  let data = first;
  let labels = []; // as sent, but with any move that Python has not yet answered
  let shown = null; // the column of the label in the panel
  let wanted = data.chosen;
  let panel = null;
  let remark = "";

  const list = labelList(choose);
  const totals = totalsTable();
  const rule = html("span");
  const resetAll = () => panel.store.ask({ all_follow_rule: true });
  const reset = html("button", { type: "button", class: "link", onclick: resetAll }, "Let the rule pick them all");
  const notes = html("p", { class: "quiet" });
  const title = html("b");
  const hint = html("span", { class: "quiet" });
  const place = html("div", { class: "label-panel" });
  const above = html(
    "div",
    { class: "rl" },
    html("div", { class: "label-overview" }, totals.element, list.element),
    html("div", {}, html("p", { class: "quiet" }, rule, " ", reset), notes),
    html("p", { class: "label-in-view", "aria-live": "polite" }, title, " ", hint),
  );
  const root = html("div", {}, above, place);
  parent.append(root);

  const labelOf = (column) => labels.find((label) => label.column === column);
  const panelData = (column) => ({
    ...data.panels[column],
    serial: data.serial,
    message: data.message || remark,
    lists_rows: data.lists_rows,
  });

  function report(message) {
    const cannotFlip = "lower" in message.request && !data.lists_rows;
    remark = cannotFlip ? "To flip a label's score here, name it with lower= and evaluate again." : "";
    send({ ...message, label: shown, open: wanted });
  }

  /** Takes the panel's counts into the label's row and the totals. */
  function follow() {
    const { store } = panel;
    const label = labelOf(shown);
    const sent = data.labels.find((each) => each.column === shown);
    const { tp, fp, fn, tn } = store.counts;
    const moved = { rule: ruleText(store.score, store.threshold), origin: "direct", expected: null };
    if (areSame(store.counts, sent.counts)) Object.assign(label, sent);
    else Object.assign(label, moved, { threshold: encoded(store.threshold), counts: { tp, fp, fn, tn } });
    list.update(label, shown === wanted);
    const tables = labels.map((each) => each.counts);
    const isAsSent = tables.every((counts, at) => counts === data.labels[at].counts);
    totals.update(data, tables, isAsSent);
  }

  function open(column) {
    if (panel && !send) data.panels[shown] = { ...data.panels[shown], view: panel.store.view };
    if (panel) panel.store.unreported = false;
    panel?.remove();
    shown = wanted = column;
    panel = mountPanel(place, panelData(column), send && report);
    panel.store.onUpdate = follow;
  }

  function draw() {
    list.draw(labels, data.unjudged, wanted);
    setText(rule, data.rule);
    setText(notes, data.notes.join(" "));
    reset.hidden = !send || labels.every((label) => ["rule", "unmet"].includes(label.origin));
    setText(title, labelOf(wanted).name);
    const rules = send ? " A rule or a cost that you choose is for every label that follows the rule." : "";
    setText(hint, `Dragging moves this label's threshold alone.${rules}`);
    place.inert = wanted !== shown;
    follow();
  }

  function choose(column) {
    if (column === wanted) return;
    if (!send && !data.panels[column]) {
      setText(hint, `Only the first ${Object.keys(data.panels).length} labels can be opened in this report.`);
      return;
    }
    wanted = column;
    if (send) panel.store.commit();
    else open(column);
    draw();
  }

  function receive(next) {
    const { store } = panel;
    const isCurrent = next.serial >= store.serial && !store.unreported && !store.dragging;
    if (!isCurrent) {
      if (next.chosen === shown) store.receive({ ...next.panels[shown], serial: next.serial });
      return;
    }
    data = next;
    labels = data.labels.map((label) => ({ ...label }));
    wanted = data.chosen;
    store.onUpdate = null;
    if (data.chosen === shown) store.receive(panelData(shown));
    else open(data.chosen);
    panel.store.onUpdate = follow;
    draw();
  }

  labels = data.labels.map((label) => ({ ...label }));
  open(data.chosen);
  draw();
  list.reveal(shown);
  return {
    receive,
    remove() {
      panel.remove();
      root.remove();
    },
  };
}
