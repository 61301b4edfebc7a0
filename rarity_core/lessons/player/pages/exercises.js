// The end of a lesson: what to remember, and its exercises.
import { LAST_SHEET, problemsOf } from "../problems.js";
import { sheetIn } from "../route.js";
import { node } from "../view.js";
import { line } from "../wording.js";
import { backAndNext, button, heading, numberField, topBar } from "./frame.js";
import { ownData } from "./own_data.js";
import { answerForm, statement } from "./problem.js";

export function exercisesPage(player) {
  const { lesson } = player.place;
  const sheet = sheetIn(player.texts) ?? player.progress.saved.sheet;
  function takeSheet(number) {
    player.progress.change((saved) => (saved.sheet = number));
    player.change({ sheet: number });
  }
  const cards = problemsOf(lesson, sheet).map((problem, place) =>
    node(
      "section.problem",
      {},
      node("h2.tag", {}, `Exercise ${lesson.number}.${place + 1}`),
      statement(problem, lesson.labels),
      answerForm(player, player.host.solve?.(problem) ?? problem),
    ),
  );
  return [
    topBar(player),
    node("div.remember", {}, node("span.tag", {}, "Remember"), node("p", {}, line(lesson.remember))),
    node(
      "div.title-row",
      {},
      heading("Exercises"),
      numberField("Sheet", sheet, LAST_SHEET, takeSheet),
      button("New numbers", () => takeSheet((sheet % LAST_SHEET) + 1)),
    ),
    node("div.problems", {}, cards),
    node("div.foot-row", {}, backAndNext(player), ownData(player)),
  ];
}
