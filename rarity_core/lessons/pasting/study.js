// From pasted text and the user's choices to the cases, or to the reason why not. Nothing here touches the page.
import { partlyLabelled } from "./doubts/audit.js";
import { counts, followUp, weights } from "./doubts/design.js";
import { readers, repeatedIds, stacked, trainingRows } from "./doubts/repeats.js";
import { checkExtraRows } from "./doubts/rows.js";
import { confidence, missingCode } from "./doubts/scores.js";
import { classesOf, proposedPositive, spellingNotes, twoClasses } from "./reading/classes.js";
import { proposedLabel, proposedScore } from "./reading/guesses.js";
import { counted, quoted, Refusal } from "./reading/known.js";
import { readScores } from "./reading/numbers.js";
import { readTable } from "./reading/table.js";

// Each gives a sentence where Python would ask, or would not count each row as one case.
const DOUBTS = [
  counts,
  missingCode,
  confidence,
  followUp,
  readers,
  trainingRows,
  stacked,
  weights,
  partlyLabelled,
  repeatedIds,
];
const FEWEST_IN_A_CLASS = 2;

/** What the user has chosen stays, as far as this table has it. Columns and classes are chosen by name. */
function settled(table, chosen) {
  const placeOf = (name) => table.columns.findIndex((column) => column.name === name);
  const label = placeOf(chosen.label) < 0 ? proposedLabel(table) : placeOf(chosen.label);
  const score = placeOf(chosen.score) < 0 ? proposedScore(table, label) : placeOf(chosen.score);
  const classes = classesOf(table, table.columns[label]);
  const wanted = classes.find(({ name }) => name === chosen.positive);
  return {
    label: table.columns[label],
    score: table.columns[score],
    classes,
    positive: classes.length === 2 ? (wanted ?? proposedPositive(table, classes)) : null,
    lower: Boolean(chosen.lower),
  };
}

function gapsText({ label, score }, labels, values) {
  const unlabelled = labels.filter((each) => each === null).length;
  const unscored = values.filter((value, place) => Number.isNaN(value) && labels[place] !== null).length;
  const causes = [
    unlabelled && `${counted(unlabelled, "row")} with no ${quoted(label.name)}`,
    unscored && `${counted(unscored, "row")} with no ${quoted(score.name)}`,
  ].filter(Boolean);
  const dropped = unlabelled + unscored;
  if (causes.length === 2) return `${counted(dropped, "row")} are left out: ${causes.join(", and ")}.`;
  return dropped ? `${causes[0]} ${dropped === 1 ? "is" : "are"} left out.` : "";
}

function studyOf(table, roles) {
  const { label, score, positive } = roles;
  checkExtraRows(table);
  if (label === score) throw new Refusal("The label and the score must be two different columns.", false);
  const classes = twoClasses(table, label);
  const { values, notes } = readScores(table, score);
  const labels = values.map(() => null);
  for (const each of classes) for (const place of each.places) labels[place] = each === positive;
  for (const { name, places } of classes) {
    const rows = places.filter((place) => !Number.isNaN(values[place])).length;
    if (rows >= FEWEST_IN_A_CLASS) continue;
    const found = `The class ${quoted(name)} has a score in ${counted(rows, "row")}, which is too few.`;
    throw new Refusal(`${found} Give each case one row: a table of counts cannot be read here.`);
  }
  const others = table.columns.filter((column) => column !== label && column !== score);
  for (const check of DOUBTS) {
    const doubt = check({ table, label, score, others, classes, labels, values });
    if (doubt) throw new Refusal(doubt);
  }
  const cases = values.map((value, place) => ({ score: value, isIll: labels[place] }));
  return {
    label: label.name,
    score: score.name,
    positive: positive.name,
    negative: classes.find((each) => each !== positive).name,
    lower: roles.lower,
    cases: cases.filter((each) => each.isIll !== null && !Number.isNaN(each.score)),
    gaps: gapsText(roles, labels, values),
    notes: [...spellingNotes(label, classes), ...notes],
  };
}

/** The `table`, the `roles` and the `study`, as far as they can be had, and otherwise the `refusal`. */
export function readPasted(text, chosen, known) {
  const found = {};
  if (!text.trim()) return found;
  try {
    found.table = readTable(text, chosen.hasHeadings, known);
    found.roles = settled(found.table, chosen);
    found.study = studyOf(found.table, found.roles);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    found.refusal = error;
  }
  return found;
}
