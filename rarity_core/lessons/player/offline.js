// The course as a file of its own. See course.html.
import { Player } from "./player.js";
import { saveHtml, studentsCopy } from "./saving.js";

const solve = window.solveExercise; // from offline_keys.js, unless this is the students' copy
const forStudents = solve && studentsCopy();
const { dataset } = document.documentElement;
dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";

new Player(document.querySelector("main"), JSON.parse(document.getElementById("course").textContent), {
  mark: "#",
  solve,
  downloadForStudents: solve && (() => saveHtml("course-students.html", forStudents)),
  switchTheme: () => (dataset.theme = dataset.theme === "dark" ? "light" : "dark"),
});
