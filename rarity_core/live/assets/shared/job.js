// The job that the user is doing. It sets the words and what comes first, and changes no number.
import { html } from "./dom.js";

const JOB_WORDS = {
  diagnostic: {
    when: "Flag when",
    decisions: ["Flagged", "Not flagged"],
    found: "found",
    sensitivity: "Sensitivity",
    ppv: "PPV",
    rocAxis: "False-positive rate (1 − specificity)",
    ppvCurve: "PPV",
    shares: {
      sensitivity: "of positives are found",
      specificity: "of negatives are cleared",
      ppv: "of positive results are right",
      npv: "of negative results are right",
    },
  },
  queue: {
    when: "Alert when",
    decisions: ["Alert", "No alert"],
    found: "caught",
    sensitivity: "Recall",
    ppv: "Precision",
    rocAxis: "False-positive rate",
    ppvCurve: "Precision-recall",
    shares: { sensitivity: "of positives are caught", ppv: "of alerts are right" },
  },
};

export const jobWords = (store) => JOB_WORDS[store.job ?? "diagnostic"];

/** What the table counts. */
export function caseNoun(data) {
  if (data.follow_up) return "estimated cases";
  return data.is_weighted ? "cases" : "rows";
}

/** What stands before the name of a class. */
export const classLead = (data) => (data.label ? `${data.label} =` : "");

/** One of the panel's own texts, with the job's word for each metric. */
export function inJobWords({ data, job }, text) {
  const words = new Map(Object.entries(data.jobs[job].words));
  return text.replace(/\w+/g, (word) => {
    const own = words.get(word) ?? words.get(word.toLowerCase());
    if (!own) return word;
    return /^[A-Z][a-z]/.test(word) ? own[0].toUpperCase() + own.slice(1) : own;
  });
}

/** The metrics, under the names that the job has for them. */
export function jobMetrics(data, job) {
  return data.metrics.map((metric) => {
    const name = data.jobs[job].metric_names[metric.key];
    if (!name) return metric;
    const synonyms = [metric.phrase, ...metric.synonyms.filter((synonym) => synonym !== name.toLowerCase())];
    return { ...metric, name, phrase: name.toLowerCase(), synonyms };
  });
}

export function jobSwitch(store) {
  const buttons = Object.entries(store.data.jobs).map(([job, { name }]) =>
    html(
      "button",
      {
        type: "button",
        "aria-pressed": String(job === store.job),
        onclick: () => job !== store.job && store.change({ job, curve: null }),
      },
      name,
    ),
  );
  const title = "Sets the words and what comes first. No number changes.";
  return { element: html("div", { class: "tabs job", role: "group", "aria-label": "Kind of job", title }, buttons) };
}
