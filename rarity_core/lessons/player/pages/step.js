// One step of a lesson: a few words, perhaps a question, the controls, and one large picture with its figures.
import { clamp } from "../pictures/parts.js";
import { drawPictures, legend } from "../pictures/stage.js";
import { sceneAt } from "../scene.js";
import { node } from "../view.js";
import { fill, line, paragraphs } from "../wording.js";
import { controls } from "./controls.js";
import { backAndNext, button, heading, topBar } from "./frame.js";
import { ownData } from "./own_data.js";
import { answerForm, feedback, statement } from "./problem.js";

/** `judged` is the answer at the time of the guess. A guess is not marked against settings that came after it. */
function verdict({ step, guess, answer, values }, judged) {
  const { options, why } = step.question;
  const reason = node("p", {}, line(Array.isArray(why) ? why[answer] : why, values));
  const right = `“${fill(options[answer], values)}”`;
  if (judged && judged !== String(answer + 1))
    return feedback("", `With your changes, the answer is now ${right}.`, reason);
  if (guess === answer) return feedback("correct", "Correct.", reason);
  return feedback("wrong", `Not quite. The answer is ${right}.`, reason);
}

function question(player, scene) {
  const { step, guess, values, revealed, isOwn } = scene;
  function choose(place) {
    const { lesson, step: number } = player.place;
    // A scene may not run its experiment until there is a guess.
    const { answer } = sceneAt(player.course, lesson, number, { ...player.texts, guess: place + 1 }, player.host.own);
    if (!isOwn) player.progress.predict(lesson, number, place === answer);
    player.change({ guess: place + 1, judged: answer + 1 });
    player.root.querySelector(".feedback").scrollIntoView({ block: "nearest" });
  }
  const options = step.question.options.map((option, place) =>
    node(
      "button.button",
      { type: "button", "aria-pressed": String(place === guess), onclick: () => choose(place) },
      fill(option, values),
    ),
  );
  return node(
    "div.question",
    {},
    node("p.ask", {}, node("span.tag", {}, "Predict"), " ", line(step.question.prompt, values)),
    node("div.options", {}, options),
    node("div", { role: "status" }, revealed && verdict(scene, player.texts.judged)),
  );
}

const taskId = (lesson, name) => `${lesson.key} task ${name}`;

function task(player, { step, task: name, values }) {
  const { lesson } = player.place;
  const answer = values[name];
  const problem = {
    ...step.tasks[name],
    id: taskId(lesson, name),
    kind: "share",
    answer,
    values: { ...values, answer },
  };
  const isAnswered = (each) => player.progress.answerTo(taskId(lesson, each));
  const waiting = isAnswered(name) && Object.keys(step.tasks).find((each) => !isAnswered(each));
  function moveOn() {
    player.change({ measure: waiting });
    player.root.querySelector(".answer input").focus(); // the button that had the focus is gone
  }
  return node(
    "div.question",
    {},
    statement(problem, lesson.labels),
    answerForm(player, problem),
    waiting && button(`Now calculate the ${waiting}`, moveOn),
  );
}

/** A figure that would give the answer away waits for the student's own. */
function reading(player, fact, { values, revealed }) {
  const isKnown = fact.task
    ? player.progress.answerTo(taskId(player.place.lesson, fact.task))
    : revealed || fact.is_known;
  const share = isKnown ? clamp(values[fact.bar] || 0, 0, 1) : 0;
  return node(
    "div.reading",
    {},
    node("span", {}, line(fact.label, values)),
    node("b", {}, isKnown ? fill(fact.value, values) : "?"),
    fact.bar && node("span.meter", {}, node("i", { style: `width: ${(100 * share).toFixed(1)}%` })),
    fact.note && node("small", {}, isKnown && line(fact.note, values)),
  );
}

/** A square picture leaves room for the figures beside it. A pair of them needs less height. */
function shapeOf({ pictures, step }) {
  if (pictures.length === 1 && pictures[0].kind === "plane" && step.facts) return "square";
  return pictures.length === 2 && pictures[0].kind === pictures[1].kind && "pair";
}

function exhibit(player, scene) {
  const { pictures, step } = scene;
  return node(
    "div.exhibit",
    { class: shapeOf(scene) },
    node(
      "div.stage",
      {},
      node(
        "div",
        {},
        drawPictures(pictures, player.stage, (changes) => player.change(changes), player.place.lesson.labels),
      ),
    ),
    legend(pictures),
    step.facts &&
      node(
        "div.readings",
        {},
        step.facts.map((fact) => reading(player, fact, scene)),
      ),
  );
}

export function stepPage(player) {
  const { lesson, step: number } = player.place;
  const scene = sceneAt(player.course, lesson, number, player.texts, player.host.own);
  const { step, values } = scene;
  return [
    topBar(player),
    node(
      "div.step",
      {},
      node("div.step-title", { "aria-live": "polite" }, heading(step.title)),
      exhibit(player, scene),
      node(
        "div.words",
        { key: `${lesson.key} ${number}` },
        node("div.prose", {}, paragraphs(step.text, values)),
        step.question && question(player, scene),
        controls(player, scene),
        scene.task && task(player, scene),
        scene.sentence && node("p.sentence", {}, line(scene.sentence, values)),
        step.note && node("p.note.quiet", {}, line(step.note, values)),
        ownData(player),
      ),
      backAndNext(player),
    ),
  ];
}
