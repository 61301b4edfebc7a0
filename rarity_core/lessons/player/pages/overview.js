// The course's first page: a picture to play with, the lessons, the ready class, and what to hand out.
import { drawPictures } from "../pictures/stage.js";
import { sum } from "../random.js";
import { changed, classLessons, toPage, toStep } from "../route.js";
import { sceneAt } from "../scene.js";
import { node } from "../view.js";
import { button, heading, link, viewButtons } from "./frame.js";

const THUMBNAIL = { width: 240, height: 160, em: 11, isThumbnail: true };
const thumbnails = new Map();

function thumbnail(course, lesson) {
  if (!thumbnails.has(lesson.key)) {
    const { pictures } = sceneAt(course, lesson, lesson.cover.step, { guess: 1, ...lesson.cover });
    const drawn = drawPictures(pictures.slice(-1), THUMBNAIL, null, lesson.labels);
    thumbnails.set(lesson.key, node("div.thumbnail", { "aria-hidden": "true" }, node("div", {}, drawn)));
  }
  return thumbnails.get(lesson.key);
}

function card(player, lesson) {
  const { course, progress, texts } = player;
  const [seen, solved] = [progress.stepsSeen(lesson), progress.solved(lesson)];
  const share = (seen + solved) / (lesson.steps.length + lesson.exercises.length);
  let state = `${lesson.steps.length} steps`;
  if (seen) state = `${seen} of ${lesson.steps.length} steps`;
  if (seen === lesson.steps.length)
    state = `${solved} of ${lesson.exercises.length} ${progress.marksAnswers ? "solved" : "answered"}`;
  if (progress.isDone(lesson)) state = "✓ Done";
  return link(
    player,
    toStep(texts, lesson, 1),
    { class: "card" },
    thumbnail(course, lesson),
    node("h3", {}, node("span", {}, lesson.number), " ", lesson.title),
    node("p", {}, lesson.idea),
    node("small", {}, node("span", {}, `${lesson.minutes} min`), node("span", {}, state)),
    node("span.meter", {}, node("i", { style: `width: ${Math.round(100 * share)}%` })),
  );
}

function hero(player) {
  const { course, progress, texts } = player;
  const shown = course.lessons.find((lesson) => lesson.key === course.cover.lesson);
  const { pictures } = sceneAt(course, shown, course.cover.step, texts);
  const { last } = progress.saved;
  const resumed = course.lessons.find((lesson) => lesson.key === last?.lesson);
  const start = resumed ? toStep(texts, resumed, last.step) : toStep(texts, course.lessons[0], 1);
  const minutes = sum(course.lessons.map((lesson) => lesson.minutes));
  return node(
    "div.hero",
    {},
    node(
      "div",
      {},
      node("span.tag", {}, `${course.lessons.length} lessons · ${minutes} minutes`),
      heading(course.title),
      node("p.subtitle", {}, course.subtitle),
      node(
        "div.fields",
        {},
        link(
          player,
          start,
          { class: "button primary" },
          resumed ? `Continue lesson ${resumed.number}` : "Start the course",
        ),
        player.host.desk && link(player, toPage(texts, "own"), { class: "button primary" }, "Explore your own data"),
        resumed && link(player, toPage(texts, "summary"), { class: "button" }, "My summary"),
      ),
    ),
    node(
      "div",
      {},
      node(
        "div.stage",
        {},
        node(
          "div",
          {},
          drawPictures(pictures, player.stage, (changes) => player.change(changes), shown.labels),
        ),
      ),
      node("p.invitation.quiet", {}, course.invitation),
    ),
  );
}

function readyClass(player) {
  const lessons = classLessons(player.course);
  const startOf = (lesson) => changed(toStep(player.texts, lesson, 1), { class: 1 });
  let minute = 0;
  const parts = lessons.map((lesson) => {
    const span = `${minute}–${(minute += lesson.minutes)} min`;
    return link(
      player,
      startOf(lesson),
      { style: `flex-grow: ${lesson.minutes}` },
      node("small", {}, span),
      lesson.title,
    );
  });
  return node(
    "section",
    {},
    node(
      "div.title-row",
      {},
      node("h2", {}, `A ready class of ${minute} minutes`),
      link(player, startOf(lessons[0]), { class: "button" }, "Start the class"),
    ),
    node("p.quiet", {}, player.course.class_advice),
    node("div.timeline", {}, parts),
  );
}

function handouts(player) {
  const { host, texts } = player;
  const offer = (title, words, action) => node("div", {}, node("h3", {}, title), node("p.quiet", {}, words), action);
  const pageLink = (page, words) => link(player, toPage(texts, page), { class: "button" }, words);
  return node(
    "section",
    {},
    node("h2", {}, "To hand out, and to hand in"),
    node(
      "div.handouts",
      {},
      host.download &&
        offer(
          "The course as one file",
          "With the answer keys. It needs no server and no internet.",
          button("Download the course", host.download),
        ),
      host.downloadForStudents &&
        offer(
          "A copy for students",
          "It holds no answers to the exercises, so you mark them. A student who finds the full course can still look them up.",
          button("Download without keys", host.downloadForStudents),
        ),
      offer(
        "Exercises on paper",
        host.solve ? "Other numbers for each student, with answer keys." : "The same exercises as on the screen.",
        pageLink("sheets", "Print exercise sheets"),
      ),
      offer(
        "Your work",
        "Your progress and your answers, to save or print. You need no account.",
        pageLink("summary", "Open my summary"),
      ),
    ),
  );
}

export function overviewPage(player) {
  const { course, progress } = player;
  const done = course.lessons.filter((lesson) => progress.isDone(lesson)).length;
  return [
    viewButtons(player),
    hero(player),
    node(
      "section",
      {},
      node(
        "div.title-row",
        {},
        node("h2", {}, "The lessons"),
        node("span.quiet", {}, `${done} of ${course.lessons.length} done`),
      ),
      node(
        "div.cards",
        {},
        course.lessons.map((lesson) => card(player, lesson)),
      ),
    ),
    readyClass(player),
    handouts(player),
    node("p.sources.quiet", {}, `${course.sources} Made with Rarity Lab ${course.version}.`),
  ];
}
