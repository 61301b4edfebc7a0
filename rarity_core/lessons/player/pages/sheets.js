// Exercise sheets to print, and their answer keys.
import { LAST_SHEET, problemsOf } from "../problems.js";
import { times } from "../random.js";
import { classLessons, wholeNumber } from "../route.js";
import { node } from "../view.js";
import { button, heading, menu, numberField, topBar } from "./frame.js";
import { answerText, solution, statement } from "./problem.js";

const MOST_ON_SCREEN = 5;
const PARTS = { sheets: "Sheets for students", keys: "Answer keys", both: "Sheets, then answer keys" };

/** With `solve`, it is the sheet's answer key. */
function paper(course, lessons, sheet, solve) {
  const isKey = Boolean(solve);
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
    lessons.map((lesson) =>
      node(
        "section",
        {},
        // A sheet of several lessons runs over several pages, and each must say whose it is.
        node(
          "h3",
          {},
          `${lesson.number}. ${lesson.title}`,
          lessons.length > 1 && node("small", {}, `${isKey ? "Key" : "Sheet"} ${sheet}`),
        ),
        problemsOf(lesson, sheet).map((problem, place) => item(lesson, isKey ? solve(problem) : problem, place)),
      ),
    ),
  );
}

export function sheetsPage(player) {
  const { course, host, texts } = player;
  const sets = new Map([
    ["all", { name: "All lessons", lessons: course.lessons }],
    ["class", { name: "The ready class", lessons: classLessons(course) }],
    ...course.lessons.map((lesson) => [lesson.key, { name: `${lesson.number}. ${lesson.title}`, lessons: [lesson] }]),
  ]);
  const chosen = sets.has(texts.of) ? texts.of : "all";
  const part = host.solve && Object.keys(PARTS).includes(texts.print) ? texts.print : "sheets";
  const first = wholeNumber(texts.sheet, LAST_SHEET) ?? 1;
  const most = LAST_SHEET + 1 - first;
  const count = wholeNumber(texts.count, most) ?? 1;
  const drawn = player.isPrinting ? count : Math.min(count, MOST_ON_SCREEN);
  const papers = (solve) => times(drawn, (place) => paper(course, sets.get(chosen).lessons, first + place, solve));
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
        host.solve && menu("Show", Object.entries(PARTS), part, (value) => player.change({ print: value })),
        button("Print", () => print(), { class: "primary" }),
      ),
      count > MOST_ON_SCREEN &&
        node(
          "p.quiet",
          {},
          `The print has sheets ${first} to ${first + count - 1}. The first ${MOST_ON_SCREEN} are shown here.`,
        ),
    ),
    node("div", {}, part !== "keys" && papers(), part !== "sheets" && papers(host.solve)),
  ];
}
