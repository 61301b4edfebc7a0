// The course as a file of its own. See course.html.
import { Desk } from "../pasting/desk.js";
import { ownPage, showsPanel } from "../pasting/page.js";
import { Player } from "./player.js";
import { toPage } from "./route.js";
import { saveHtml, studentsCopy } from "./saving.js";

const solve = window.solveExercise; // from offline_keys.js, unless this is the students' copy
const forStudents = solve && studentsCopy();
const { dataset } = document.documentElement;
dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";

const dataIn = (id) => JSON.parse(document.getElementById(id).textContent);
const desk = new Desk(dataIn("pasting"));
const main = document.querySelector("main");
const forCourse = main.appendChild(document.createElement("div"));
main.append(desk.element);

const player = new Player(forCourse, dataIn("course"), {
  mark: "#",
  desk,
  pages: { own: ownPage },
  afterDraw: (drawn) => desk.showPanel(showsPanel(drawn)),
  get own() {
    return desk.payloads?.lesson;
  },
  tryOwn(returnTo) {
    desk.comeFrom(player.place.lesson.takes_own ? returnTo : null);
    player.go(toPage(player.texts, "own"));
  },
  solve,
  downloadForStudents: solve && (() => saveHtml("course-students.html", forStudents)),
  switchTheme: () => (dataset.theme = dataset.theme === "dark" ? "light" : "dark"),
});
