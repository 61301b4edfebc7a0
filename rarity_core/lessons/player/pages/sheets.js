// Exercise sheets to print, and their answer keys.
import { LAST_SHEET, problemsOf } from "../problems.js";
import { times } from "../random.js";
import { classLessons } from "../route.js";
import { node } from "../view.js";
import { button, heading, menu, numberField, topBar, wholeNumber } from "./frame.js";
import { answerText, solution, statement } from "./problem.js";

const MOST_SHEETS = 40;
const PARTS = { sheets: "Sheets for students", keys: "Answer keys", both: "Sheets, then answer keys" };

function paper(course, lessons, sheet, isKey) {
  const item = (lesson, problem, place) =>
    node(
      "div.printed-problem",
      {},
      node("b", {}, `${lesson.number}.${place + 1}`),
      node("div", {}, isKey ? solution(problem) : statement(problem, lesson.labels)),
      node("span.blank", {}, isKey && answerText(problem)),
    );
  return node(
    "article.printed",
    { class: isKey && "answer-key" },
    node(
      "header",
      {},
      node("h2", {}, `${isKey ? "Answer key for sheet" : "Sheet"} ${sheet}`),
      node("span", {}, course.title),
    ),
    !isKey && [
      node("p.name-line", {}, "Name:"),
      node("p", {}, "Show your work. Give each share with three decimals, such as 0.125."),
    ],
    lessons.map((lesson) => [
      node("h3", {}, `${lesson.number}. ${lesson.title}`),
      problemsOf(lesson, sheet).map((problem, place) => item(lesson, problem, place)),
    ]),
  );
}

export function sheetsPage(player) {
  const { course, texts } = player;
  const sets = new Map([
    ["all", { name: "All lessons", lessons: course.lessons }],
    ["class", { name: "The ready class", lessons: classLessons(course) }],
    ...course.lessons.map((lesson) => [lesson.key, { name: `${lesson.number}. ${lesson.title}`, lessons: [lesson] }]),
  ]);
  const chosen = sets.has(texts.of) ? texts.of : "all";
  const part = Object.keys(PARTS).includes(texts.print) ? texts.print : "sheets";
  const first = wholeNumber(texts.sheet, LAST_SHEET) ?? 1;
  const most = Math.min(MOST_SHEETS, LAST_SHEET + 1 - first);
  const count = wholeNumber(texts.count, most) ?? 1;
  const papers = (isKey) => times(count, (place) => paper(course, sets.get(chosen).lessons, first + place, isKey));
  return [
    topBar(player),
    node(
      "div.print-options",
      {},
      heading("Exercise sheets"),
      node(
        "p",
        {},
        "Each sheet has the same exercises with other numbers. A sheet's number always gives the same numbers, on paper and on the screen.",
      ),
      node(
        "div.fields",
        {},
        menu(
          "Lessons",
          [...sets].map(([key, { name }]) => [key, name]),
          chosen,
          (of) => player.change({ of }),
        ),
        numberField("First sheet", first, LAST_SHEET, (sheet) => player.change({ sheet })),
        numberField("How many", count, most, (number) => player.change({ count: number })),
        menu("Show", Object.entries(PARTS), part, (value) => player.change({ print: value })),
        button("Print", () => print(), { class: "primary" }),
      ),
    ),
    node("div", {}, part !== "keys" && papers(false), part !== "sheets" && papers(true)),
  ];
}
