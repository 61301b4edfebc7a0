// A problem with a number for its answer: its words, the field, the verdict and the worked solution.
import { verdictOf } from "../answers.js";
import { node } from "../view.js";
import { figureText, line } from "../wording.js";

const HINTS = {
  unclear: {
    share: "Type a number, such as 0.75, 75% or 3/4.",
    count: "Type a whole number.",
    number: "Type a number.",
  },
  rough: { share: "You are close. Check your rounding, and give three decimals." },
};

export const answerText = ({ kind, answer }) => figureText(answer, kind === "share" ? ".3" : "");

export function feedback(tone, verdict, ...reasons) {
  return node("div.feedback", { class: tone }, node("strong", {}, verdict), reasons);
}

function matrixTable(values, labels) {
  const cell = (name) =>
    node("td", { class: name }, node("small", {}, name.toUpperCase()), " ", figureText(values[name]));
  const head = (words, scope) => node("th", { scope }, words);
  return node(
    "table.matrix",
    {},
    node("tr", {}, node("td"), head(labels.ill, "col"), head(labels.healthy, "col")),
    node("tr", {}, head(labels.flagged, "row"), cell("tp"), cell("fp")),
    node("tr", {}, head(labels.not_flagged, "row"), cell("fn"), cell("tn")),
  );
}

export function statement({ text, has_matrix, ask, values }, labels) {
  return [
    text && node("p", {}, line(text, values)),
    has_matrix && matrixTable(values, labels),
    node("p.ask", {}, line(ask, values)),
  ];
}

export const solution = (problem) => problem.solution.map((each) => node("p", {}, line(each, problem.values)));

function outcome({ text, isCorrect }, problem) {
  if (isCorrect === null) return feedback("", `Saved: ${text}`, node("p", {}, "Hand it in with “My summary”."));
  return feedback(isCorrect ? "correct" : "wrong", isCorrect ? "Correct." : "Not quite.", solution(problem));
}

export function answerForm(player, problem) {
  const { id, kind } = problem;
  const isMarked = problem.answer !== undefined;
  const given = player.progress.answerTo(id)?.last;
  const draft = (player.drafts[id] ??= { text: given?.text ?? "" });
  function onsubmit(event) {
    event.preventDefault();
    const verdict = verdictOf(draft.text, problem);
    draft.hint = HINTS[verdict]?.[kind];
    if (!draft.hint) player.progress.answer(id, draft.text.trim(), isMarked ? verdict === "correct" : null);
    player.draw();
    event.target.querySelector(".feedback").scrollIntoView({ block: "nearest" });
  }
  let result = given && outcome(given, problem);
  if (draft.hint) result = feedback("", "", node("p", {}, draft.hint));
  return node(
    "form.answer",
    { key: id, onsubmit },
    node("input", {
      type: "text",
      inputmode: "decimal",
      autocomplete: "off",
      maxlength: 30,
      "aria-label": "Your answer",
      placeholder: kind === "share" ? "0.123 or 12.3%" : "A number",
      value: draft.text,
      oninput: (event) => (draft.text = event.target.value),
    }),
    node("button.button", { type: "submit" }, isMarked ? "Check" : "Save"),
    node("div", { role: "status" }, result),
  );
}
