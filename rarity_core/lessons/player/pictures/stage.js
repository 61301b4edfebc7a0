// Lays a scene's pictures out side by side, and gives their legend.
import { node } from "../view.js";
import { CROSS, crowd, FIGURE } from "./crowd.js";
import { flow } from "./flow.js";
import { levels } from "./levels.js";
import { round } from "./parts.js";
import { matrix, piles } from "./people.js";
import { plane, SYMBOLS } from "./plane.js";
import { ranked } from "./ranked.js";
import { studies } from "./studies.js";

const KINDS = { crowd, flow, levels, matrix, piles, plane, ranked, studies };

/** The share of the stage that each picture gets, across and down. A picture may ask for a `width`. */
function sharesOf(pictures, { width, height }) {
  if (pictures.length <= 2) {
    const first = pictures[0].width ?? 1 / pictures.length;
    return pictures.map((_, place) => [place ? 1 - first : first, 1]);
  }
  const rowsWith = (columns) => Math.ceil(pictures.length / columns);
  const sideWith = (columns) => Math.min(width / columns, (0.85 * height) / rowsWith(columns));
  const columns = [3, 5].reduce((best, each) => (sideWith(each) > sideWith(best) ? each : best));
  return pictures.map(() => [1 / columns, 1 / rowsWith(columns)]);
}

export function drawPictures(pictures, stage, change, labels) {
  return sharesOf(pictures, stage).map(([across, down], place) => {
    const [width, height] = [Math.floor(across * stage.width), Math.floor(down * stage.height)];
    const fitting = pictures.length > 2 ? width / 11 : Math.max(11, Math.min(stage.width / 29, height / 19));
    const box = { ...stage, width, height, em: round(Math.min(stage.em, fitting)) };
    const style = `width: ${Math.floor(1000 * across) / 10}%; height: ${Math.floor(1000 * down) / 10}%; font-size: ${box.em}px`;
    return node("div.picture", { style }, KINDS[pictures[place].kind](pictures[place], box, change, labels));
  });
}

function swatch({ shape, colour }) {
  let d = "M0,10H20";
  if (shape in SYMBOLS) d = `M10,10${SYMBOLS[shape](shape === "circle" ? 4 : 6.5)}`;
  if (shape === "box" || shape === "tile") d = "M3,3H17V17H3Z";
  return node("path.mark", { d, class: shape, style: `--ink: var(--${colour}); --weight: 2.5px` });
}

function figure(outcome) {
  const isIll = outcome === "tp" || outcome === "fn";
  return node("g.figure", { class: outcome }, node("path", { d: FIGURE }), isIll && node("path.cross", { d: CROSS }));
}

export function legend(pictures) {
  const entries = new Map();
  for (const { marks = [], names = {} } of pictures) {
    for (const mark of marks) if (mark.name) entries.set(mark.name, swatch(mark));
    for (const [outcome, name] of Object.entries(names)) entries.set(name, figure(outcome));
  }
  const entry = ([name, symbol]) =>
    node("span", {}, node("svg", { viewBox: "0 0 20 20", "aria-hidden": "true" }, symbol), name);
  return entries.size > 0 && node("div.legend", {}, [...entries].map(entry));
}
