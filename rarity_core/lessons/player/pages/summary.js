// What a student has done, as a page to hand in.
import { problemsOf } from "../problems.js";
import { saveHtml } from "../saving.js";
import { node } from "../view.js";
import { button, heading, topBar } from "./frame.js";

const SAVED_STYLE = `body { max-width: 48em; margin: 2em auto; padding: 0 1em; font-family: sans-serif }
table { width: 100%; border-collapse: collapse } header span { color: #555 }
th, td { padding: 0.4em; border-bottom: 1px solid #ccc; text-align: left } h2 { overflow-wrap: anywhere }
@media (max-width: 30em) { body { padding: 0 0.6em } th, td { padding: 0.4em 0.2em; font-size: 0.875em } }`;
const SAVED_HEAD = `<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Course summary</title><style>${SAVED_STYLE}</style>`;

function table(headings, rows) {
  const row = (tag, cells) =>
    node(
      "tr",
      {},
      cells.map((cell) => node(tag, {}, cell)),
    );
  return node(
    "table.record",
    {},
    row("th", headings),
    rows.map((cells) => row("td", cells)),
  );
}

function lessonRow(progress, lesson) {
  const predictions = progress.predictions(lesson);
  return [
    `${lesson.number}. ${lesson.title}`,
    `${progress.stepsSeen(lesson)} of ${lesson.steps.length}`,
    predictions.length ? `${predictions.filter(Boolean).length} of ${predictions.length}` : "–",
    `${progress.solved(lesson)} of ${lesson.exercises.length}`,
  ];
}

function answerRows(progress, lesson) {
  const marked = ({ text, isCorrect }) => (isCorrect === null ? text : `${text} (${isCorrect ? "correct" : "wrong"})`);
  return progress.sheetsOf(lesson).flatMap((sheet) =>
    problemsOf(lesson, sheet).flatMap(({ id }, place) => {
      const given = progress.answerTo(id);
      if (!given) return [];
      const last = given.last.text === given.first.text ? "–" : marked(given.last);
      return [[`${lesson.number}.${place + 1}`, sheet, marked(given.first), last]];
    }),
  );
}

const save = (player) => saveHtml("course-summary.html", SAVED_HEAD + player.root.querySelector(".printed").outerHTML);

function startAgain(player) {
  if (!confirm("Delete your progress and your answers from this browser?")) return;
  player.progress.clear();
  player.drafts = {};
  player.draw();
}

export function summaryPage(player) {
  const { course, progress } = player;
  const { name } = progress.saved;
  const answers = course.lessons.flatMap((lesson) => answerRows(progress, lesson));
  const today = new Date().toLocaleDateString("en-GB", { dateStyle: "long" });
  function oninput(event) {
    progress.change((saved) => (saved.name = event.target.value));
    player.draw();
  }
  const where = progress.isKept
    ? "Your work is kept only in this browser. To hand it in, save this page or print it."
    : "This browser cannot keep your work. Save this page or print it before you close it.";
  return [
    topBar(player),
    node(
      "div.print-options",
      {},
      heading("My summary"),
      node("p", {}, where),
      node(
        "div.fields",
        {},
        node("label.field", {}, "Your name", node("input", { type: "text", maxlength: 80, value: name, oninput })),
        button("Save as a file", () => save(player), { class: "primary" }),
        button("Print", () => print()),
        button("Start again", () => startAgain(player)),
      ),
    ),
    node(
      "article.printed",
      {},
      node(
        "header",
        {},
        node("h2", {}, name.trim() ? `Summary: ${name.trim()}` : "Summary"),
        node("span", {}, `${course.title}, ${today}`),
      ),
      table(
        [
          "Lesson",
          "Steps seen",
          "Correct predictions",
          progress.marksAnswers ? "Exercises solved" : "Exercises answered",
        ],
        course.lessons.map((lesson) => lessonRow(progress, lesson)),
      ),
      answers.length > 0 && [
        node("h3", {}, "Answers"),
        node(
          "p",
          {},
          progress.marksAnswers
            ? "The worked solution is shown after the first answer."
            : "These answers are not marked.",
        ),
        table(["Exercise", "Sheet", "First answer", "Later answer"], answers),
      ],
    ),
  ];
}
