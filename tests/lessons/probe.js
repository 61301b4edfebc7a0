// Lets the tests call the player's logic, which needs no page.
import { verdictOf } from "../../rarity_core/lessons/player/answers.js";
import { problemsOf } from "../../rarity_core/lessons/player/problems.js";
import { neighboursOf, toStep } from "../../rarity_core/lessons/player/route.js";
import { sceneAt } from "../../rarity_core/lessons/player/scene.js";
import { solverOf } from "../../rarity_core/lessons/player/solutions.js";
import { fill } from "../../rarity_core/lessons/player/wording.js";

const lessonOf = (key) => window.course.lessons.find((lesson) => lesson.key === key);

function shown(texts, own) {
  const scene = sceneAt(window.course, lessonOf(texts.lesson), Number(texts.step), texts, own);
  const { step, values, answer, pictures } = scene;
  const { prompt, options, why } = step.question ?? {};
  const reason = Array.isArray(why) ? why[answer] : why;
  const facts = (step.facts ?? []).flatMap(({ label, value, note }) => [label, value, note]);
  const written = [step.text, prompt, reason, scene.sentence, ...facts].filter((each) => each);
  return {
    scene,
    values,
    says: scene.says,
    answer: options && fill(options[answer], values),
    reason,
    words: [...written.map((each) => fill(each, values)), ...pictures.map((each) => each.description)].join("\n"),
  };
}

window.probe = {
  verdictOf,
  next: (texts) => neighboursOf(window.course, texts).next,
  toStep: (texts, step) => toStep(texts, lessonOf(texts.lesson), step),
  screens: (addresses, own) => addresses.map((texts) => ({ ...shown(texts, own), scene: null })),
  pictures: (texts) => shown(texts).scene.pictures,
  unsolved: (key) => problemsOf(lessonOf(key), 1),
  problems: (key, sheets) =>
    sheets.flatMap((sheet) =>
      problemsOf(lessonOf(key), sheet)
        .map(solverOf(window.solutions))
        .map(({ draw, kind, answer, values, text, ask, solution, has_matrix }) => ({
          draw,
          kind,
          answer,
          text: fill(`${text} ${ask}${has_matrix ? " {tp} {fp} {fn} {tn}" : ""}`, values),
          solution: solution.map((line) => fill(line, values)),
        })),
    ),
};
