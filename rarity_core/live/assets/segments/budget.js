// The shared budget: a box, a slider, and what one threshold would do with the same alerts.
import { picker } from "../panel/picker.js";
import { field, html, nearest, setText } from "../shared/dom.js";
import { casesText, countText, fixedText, moneyText, totalText, typedCount } from "../shared/format.js";
import { jobWords } from "../shared/job.js";
import { stopSlider } from "../shared/slider.js";

/** A number of alerts as a share of the track. It is nearly logarithmic, which gives room to small budgets. */
export function budgetShare(store, alerts) {
  const { stops, bend } = store.data.frontier;
  return Math.min(Math.log1p(alerts / bend) / Math.log1p(stops.at(-1) / bend), 1);
}

export const budgetOrAlerts = (store) => store.budget ?? store.alertsOf(store.counts);

export function stopAt(store, share) {
  const { stops } = store.data.frontier;
  return nearest(stops.length, (index) => Math.abs(budgetShare(store, stops[index]) - share));
}

/** Between two stops the index is half-way, so that a key reaches the next stop on either side. */
export function steppedControl(store, stops, value, set) {
  function index() {
    const now = value();
    const below = stops().filter((stop) => stop < now).length;
    return stops()[below] === now ? below : below - 0.5;
  }
  const move = (to) => set(stops()[to > index() ? Math.floor(to) : Math.ceil(to)]);
  return store.control({ count: () => stops().length, index, move });
}

export const budgetControl = (store) =>
  steppedControl(
    store,
    () => store.data.frontier.stops,
    () => budgetOrAlerts(store),
    (budget) => store.setBudget(budget),
  );

function budgetBox(store) {
  return field({ "aria-label": "Budget of alerts", inputmode: "numeric", placeholder: "any" }, (text) => {
    const { rule } = store.view;
    if (!text && store.send) {
      const constraints = rule.constraints.filter(({ key }) => key !== "flagged");
      const flagsAll = rule.objective === "sensitivity" && !constraints.length;
      const usual = store.job === "queue" ? "f1" : "youden";
      return store.applyRule({ ...rule, constraints, objective: flagsAll ? usual : rule.objective });
    }
    const budget = typedCount(text);
    if (!(budget <= 1e15)) return store.say(`"${text}" is not a whole number of alerts.`);
    store.setBudget(budget);
    if (store.unreported) store.commit();
  });
}

export function budgetLine(store) {
  const box = budgetBox(store);
  const slider = stopSlider("Budget", budgetControl(store), (share) => stopAt(store, share));
  const { names } = store.data;
  const scores = html(
    "select",
    { "aria-label": "Active score", onchange: () => store.request({ active: scores.value, own: null, follows: [] }) },
    names.map(([column, name]) => html("option", { value: column }, name)),
  );
  const toggle = () => store.openSettings(!store.showsSettings);
  const more = html("button", { type: "button", class: "link", onclick: toggle }, "Limits and costs");
  const restore = () => {
    store.adopt(store.data);
    store.draw();
  };
  const back = html("button", { type: "button", class: "link", onclick: restore }, "Back to the reported thresholds");
  const children = store.send ? [picker(store)] : [];
  return {
    children,
    element: html(
      "div",
      { class: "controls" },
      store.send && names.length > 1 && scores,
      html("div", { class: "group" }, "Budget:", box.input, "alerts"),
      slider.element,
      children.map((child) => child.element),
      store.send && !store.leadsWithCosts && more,
      !store.send && back,
    ),
    draw() {
      scores.value = store.view.active;
      box.input.style.width = `${countText(store.data.frontier.stops.at(-1)).length + 3}ch`;
    },
    update() {
      const { budget, counts, score } = store;
      const { stops } = store.data.frontier;
      const now = budgetOrAlerts(store);
      back.style.visibility = store.isAtPoint ? "hidden" : "";
      box.show(budget === null ? "" : totalText(budget));
      const text = `${totalText(now)} alerts: ${casesText(score, counts.tp)} ${jobWords(store).found}`;
      slider.show(budgetShare(store, now), { now: Math.min(now, stops.at(-1)), min: 0, max: stops.at(-1), text });
    },
  };
}

export function besideOne(store) {
  const [lead, middle, end] = [html("span"), html("span"), html("span")];
  const [separate, single] = ["separate", "single"].map((kind) => html("b", { "data-caught": kind }));
  return {
    element: html("p", { class: "sentence beside-one" }, lead, separate, middle, single, end),
    update() {
      const { score, counts, index, data } = store;
      const one = score.counts(index);
      const text = (cases) => casesText(score, cases);
      const worth = ({ caught }) =>
        data.amount ? `, worth ${moneyText(fixedText(caught, score.amount_decimals), data.amount)}` : "";
      const [alerts, fewer] = [counts, one].map(({ tp, fp }) => text(tp + fp));
      const verb = store.job === "queue" ? "catch" : "find";
      setText(lead, `In these rows, ${alerts} alerts ${verb} `);
      setText(separate, text(counts.tp));
      const given = alerts === fewer ? "the same alerts" : `${fewer} alerts`;
      setText(middle, ` of ${text(score.positives)}${worth(counts)}. With ${given}, one threshold would ${verb} `);
      setText(single, text(one.tp));
      setText(end, `${worth(one)}.`);
    },
  };
}
