// The course as a file of its own. See course.html.
import { Player } from "./player.js";

const { dataset } = document.documentElement;
dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";

new Player(document.querySelector("main"), JSON.parse(document.getElementById("course").textContent), {
  mark: "#",
  switchTheme: () => (dataset.theme = dataset.theme === "dark" ? "light" : "dark"),
});
