// From an address to what a step shows. Nothing here touches the page, so the words can be tested against the figures.
//
// A scene is a function of its setting. It gives `pictures`, the `values` for the step's sentences, and where they
// apply the threshold's `slider`, the `answer` to the question, which sentence the step `says`, and its `task`.
import { decoded } from "../../live/assets/shared/format.js";
import { CURVE_SCENES } from "./scenes/curve.js";
import { HORIZON_SCENES } from "./scenes/horizon.js";
import { LIKELIHOOD_SCENES } from "./scenes/likelihood.js";
import { METRIC_SCENES } from "./scenes/metrics.js";
import { OPTIMISM_SCENES } from "./scenes/optimism.js";
import { PREVALENCE_SCENES } from "./scenes/prevalence.js";
import { RARITY_SCENES } from "./scenes/rarity.js";
import { REMEDY_SCENES } from "./scenes/remedies.js";
import { SMOTE_SCENES } from "./scenes/smote.js";
import { SPACE_SCENES } from "./scenes/space.js";
import { TABLE_SCENES } from "./scenes/tables.js";
import { sweepFrom } from "./sweeps.js";
import { figureText, percent } from "./wording.js";

const SCENES = {
  ...TABLE_SCENES,
  ...CURVE_SCENES,
  ...SPACE_SCENES,
  ...PREVALENCE_SCENES,
  ...METRIC_SCENES,
  ...RARITY_SCENES,
  ...SMOTE_SCENES,
  ...REMEDY_SCENES,
  ...HORIZON_SCENES,
  ...LIKELIHOOD_SCENES,
  ...OPTIMISM_SCENES,
};

function numberIn(text, low = -Infinity, high = Infinity) {
  const number = String(text ?? "").trim() === "" ? NaN : Number(decoded(text));
  return number >= low && number <= high ? number : undefined;
}

/** Undefined for a text that makes no sense. */
function valueIn(control, text) {
  if (control.kind === "threshold") return text === "none" ? null : numberIn(text);
  if (control.kind === "prevalence") return numberIn(text, 1e-6, 0.99);
  return control.values.find((value) => value === text || value === numberIn(text));
}

export function valueName(control, value) {
  if (control.kind !== "prevalence") return control.names?.[control.values.indexOf(value)] ?? figureText(value);
  const isOneIn = Math.abs(1 / value - Math.round(1 / value)) < 1e-6;
  return isOneIn ? `${percent(value)} (1 in ${figureText(Math.round(1 / value))})` : percent(value);
}

/** Only the step's own controls are read from the address. So nothing acts that the student cannot see and undo. */
function stateOf(lesson, step, keys, texts) {
  const state = { held: texts.held };
  for (const [key, control] of Object.entries(lesson.controls)) {
    const chosen = keys.includes(key) ? valueIn(control, texts[key]) : undefined;
    const wishes = [chosen, valueIn(control, step.start?.[key]), control.default, control.values?.[0]];
    state[key] = wishes.find((value) => value !== undefined);
  }
  state.place = (name, usual) => ["x", "y"].map((axis, at) => numberIn(texts[`${name}.${axis}`], 0, 1) ?? usual[at]);
  return state;
}

/** `ownScore` is the student's own, which takes the example's place if the address asks for it. */
export function sceneAt(course, lesson, number, texts, ownScore) {
  const own = lesson.takes_own && texts.own && ownScore ? sweepFrom(ownScore) : null;
  const written = lesson.steps[number - 1];
  const step = own ? { ...written, ...written.own } : written;
  const guess = step.question?.options.findIndex((_, place) => String(texts.guess) === String(place + 1)) ?? -1;
  const revealed = !step.question || guess >= 0;
  const offered = [...(step.controls ?? []), ...(revealed ? (step.later_controls ?? []) : [])];
  const controls = offered.filter((key) => !(own && lesson.controls[key].is_for_example));
  const state = stateOf(lesson, step, controls, texts);
  const nameOf = (key, value = state[key]) => valueName(lesson.controls[key], value);
  const scene = SCENES[step.scene]({ course, lesson, step, labels: lesson.labels, state, own, revealed, nameOf });
  const sentence = step.says?.always ?? step.says?.[scene.says] ?? "";
  return { ...scene, step, state, controls, guess, revealed, sentence, isOwn: Boolean(own) };
}
