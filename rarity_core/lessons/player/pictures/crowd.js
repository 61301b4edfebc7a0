// A hundred small figures of people. The ill have a cross, and the flagged stand on a shaded ground.
import { node } from "../view.js";
import { canvas, clamp, round, text } from "./parts.js";

// In a cell that is 20 wide.
export const FIGURE =
  "M6.6,5a3.4,3.4 0 1 0 6.8,0a3.4,3.4 0 1 0 -6.8,0M3.8,19v-4.6a5,5 0 0 1 5,-5h2.4a5,5 0 0 1 5,5V19z";
export const CROSS = "M7.3,14.5h5.4M10,11.8v5.4";

export function crowd(picture, box, change) {
  const { people, title, isPlain } = picture;
  const { width, height, em, isThumbnail } = box;
  const top = title && !isThumbnail ? 1.7 * em : 0;
  const hasScores = Boolean(people[0].score) && !isThumbnail;
  const tallness = hasScores ? 1.42 : 1.08;
  const sizeWith = (columns) =>
    Math.min((title ? 0.88 * width : width) / columns, (height - top) / Math.ceil(100 / columns) / tallness);
  // Rows of ten can be counted at a glance. Where the people have numbers, any rows will do.
  const choices = title ? [10] : [10, 15, 20];
  const columns = choices.reduce((best, each) => (sizeWith(each) > 1.1 * sizeWith(best) ? each : best));
  const size = sizeWith(columns);
  const rows = Math.ceil(100 / columns);
  const x0 = (width - columns * size) / 2;
  const y0 = top + (height - top - rows * size * tallness) / 2;
  const figures = people.map(({ outcome, score }, place) => {
    const [x, y] = [x0 + (place % columns) * size, y0 + Math.floor(place / columns) * size * tallness];
    const isFlagged = !isPlain && (outcome === "tp" || outcome === "fp");
    return node(
      "g.figure",
      { class: outcome, transform: `translate(${round(x)},${round(y)}) scale(${(size / 20).toFixed(3)})` },
      isFlagged && node("rect.ground", { x: 0.4, y: 0.2, width: 19.2, height: 20 * tallness - 0.8, rx: 3 }),
      node("path", { d: FIGURE }),
      (outcome === "tp" || outcome === "fn") && node("path.cross", { d: CROSS }),
      hasScores && text(10, 26, String(score)),
    );
  });
  function follow(x, y) {
    const column = clamp(Math.floor((x - x0) / size), 0, columns - 1);
    const row = clamp(Math.floor((y - y0) / size / tallness), 0, rows - 1);
    change(picture.pick(Math.min(row * columns + column, 99)));
  }
  return canvas(
    box,
    picture.description,
    picture.pick && !isThumbnail && follow,
    top > 0 && text(width / 2, y0 - 0.6 * em, title, { class: "title" }),
    node("g", { key: "crowd" }, figures),
    people[0].outcome === "unknown" &&
      text(width / 2, y0 + 6.6 * size, "?", { class: "question-mark", style: `font-size: ${round(4 * size)}px` }),
  );
}
