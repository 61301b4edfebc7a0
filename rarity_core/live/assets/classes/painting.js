// The counts of a large table, on a canvas under its cells. Laying out a thousand texts is too slow for a drag.
import { html } from "../shared/dom.js";
import { percentText } from "./words.js";

/** `cells` and `margins` are those of matrix.js, which keeps each cell's `text` and `shade` up to date. */
export function painting(grid, cells, margins) {
  const canvas = html("canvas", { "aria-hidden": "true" });
  const pen = canvas.getContext("2d");
  grid.prepend(canvas);
  let [boxes, marginBoxes, font, ink, colours] = [[], [], "", "", []];
  const boxOf = (element) => [element.offsetLeft, element.offsetTop, element.offsetWidth, element.offsetHeight];

  /** After a change of size or theme. */
  function measure() {
    const style = getComputedStyle(grid);
    [font, ink] = [`${style.fontSize} ${style.fontFamily}`, style.color];
    const byKind = new Map(cells.map((cell) => [cell.element.className, cell.element]));
    for (const [kind, element] of byKind) byKind.set(kind, getComputedStyle(element).getPropertyValue("--outcome"));
    colours = cells.map((cell) => byKind.get(cell.element.className));
    boxes = cells.map((cell) => boxOf(cell.element));
    marginBoxes = margins.map(boxOf);
    const [left, top, width, height] = marginBoxes.at(-1);
    const size = [left + width, top + height];
    [canvas.width, canvas.height] = size.map((length) => Math.round(length * devicePixelRatio));
    canvas.style.cssText = `width: ${size[0]}px; height: ${size[1]}px`;
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", font });
  }

  const write = (text, [left, top, width, height]) =>
    pen.fillText(text, left + width / 2, top + height / 2 + 1, width - 3);

  function paint(recalls) {
    pen.clearRect(0, 0, canvas.width / devicePixelRatio, canvas.height / devicePixelRatio);
    cells.forEach((cell, place) => {
      if (!cell.shade) return;
      pen.globalAlpha = cell.shade;
      pen.fillStyle = colours[place];
      pen.fillRect(...boxes[place]);
    });
    pen.fillStyle = ink;
    cells.forEach((cell, place) => {
      pen.globalAlpha = cell.shade ? 1 : 0.45;
      write(cell.text, boxes[place]);
    });
    pen.globalAlpha = 0.75;
    recalls.forEach((recall, row) => write(percentText(recall), marginBoxes[row]));
  }

  return { measure, paint };
}
