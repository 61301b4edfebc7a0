// Where a student is. An address is a set of texts, such as { lesson: "table", step: "2", gap: "3" }.
// It holds all that the page shows, so a link reproduces the screen.
import { LAST_SHEET } from "./problems.js";

export const EXERCISES = "exercises";

export function wholeNumber(text, most) {
  const number = Number(text);
  return Number.isInteger(number) && number >= 1 ? Math.min(number, most) : undefined;
}

/** The student's sheet, if the address names it. On the page for printing, `sheet` is only the first one to print. */
export const sheetIn = (texts) => (texts.page === "sheets" ? undefined : wholeNumber(texts.sheet, LAST_SHEET));

/** What goes along to every other page. */
const lasting = (texts) => ({ sheet: sheetIn(texts), large: texts.large });

/** The `page`, and within a lesson the `lesson` and the `step`. What makes no sense leads to the nearest start. */
export function placeAt(course, texts) {
  const lesson = course.lessons.find((each) => each.key === texts.lesson);
  if (!lesson) return { page: ["sheets", "summary"].includes(texts.page) ? texts.page : "overview" };
  if (texts.step === EXERCISES) return { page: EXERCISES, lesson, step: EXERCISES };
  return { page: "step", lesson, step: lesson.steps[Number(texts.step) - 1] ? Number(texts.step) : 1 };
}

/** A value of null removes its key. */
export function changed(texts, changes) {
  const kept = Object.entries({ ...texts, ...changes }).filter(([, value]) => value !== null && value !== undefined);
  return Object.fromEntries(kept.map(([key, value]) => [key, String(value)]));
}

export const toPage = (texts, page, more = {}) => changed({}, { page, ...lasting(texts), ...more });

/** Within a lesson the student's settings stay, except those that the step opens with. */
export function toStep(texts, lesson, step) {
  if (texts.lesson !== lesson.key)
    return changed({}, { lesson: lesson.key, step, class: texts.class, ...lasting(texts) });
  const reset = ["guess", "judged", ...Object.keys(lesson.steps[step - 1]?.start ?? {})];
  return changed(texts, { ...Object.fromEntries(reset.map((key) => [key, null])), step });
}

export const stepsOf = (lesson) => [...lesson.steps.map((_, place) => place + 1), EXERCISES];
export const classLessons = (course) => course.lessons.filter((lesson) => course.class.includes(lesson.key));

/** The addresses before and after a step. In the ready class they skip the other lessons. */
export function neighboursOf(course, texts) {
  const here = placeAt(course, texts);
  const lessons = texts.class && course.class.includes(here.lesson.key) ? classLessons(course) : course.lessons;
  const path = lessons.flatMap((lesson) => stepsOf(lesson).map((step) => ({ lesson, step })));
  const at = path.findIndex(({ lesson, step }) => lesson === here.lesson && step === here.step);
  const [before, after] = [path[at - 1], path[at + 1]];
  return {
    back: before ? toStep(texts, before.lesson, before.step) : toPage(texts),
    next: after ? toStep(texts, after.lesson, after.step) : toPage(texts, "summary"),
  };
}
