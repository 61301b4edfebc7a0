// The answer keys of the offline file. They are a script of their own, which the students' copy lacks. See course.html.
import { solverOf } from "./solutions.js";

window.solveExercise = solverOf(JSON.parse(document.getElementById("solutions").textContent));
