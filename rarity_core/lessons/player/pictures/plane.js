// Marks on the unit square, with axes, labels and handles to drag.
import { times } from "../random.js";
import { node } from "../view.js";
import { canvas, clamp, placeOf, round, rule, text } from "./parts.js";

const disc = (r) => `m${-r},0a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
export const SYMBOLS = {
  circle: disc,
  ring: disc,
  diamond: (r) => `m0,${-r}l${r},${r}l${-r},${r}l${-r},${-r}z`,
  cross: (r) => `m${-r},0h${2 * r}m${-r},${-r}v${2 * r}`,
  x: (r) => `m${-r * 0.7},${-r * 0.7}l${r * 1.4},${r * 1.4}m0,${-r * 1.4}l${-r * 1.4},${r * 1.4}`,
};
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
const LETTER_WIDTH = 0.53; // in em, roughly

/** The square, centred in what the words leave of the box. */
function frameOf({ axes, title }, { width, height, em, isThumbnail }) {
  const hasAxes = axes && !isThumbnail;
  const [left, right, bottom] = hasAxes ? [3.3 * em, 0.9 * em, 2.6 * em] : [3, 3, 3];
  let top = hasAxes ? 0.9 * em : 3;
  if (title && !isThumbnail) top = 1.5 * em;
  const side = Math.max(30, Math.min(width - left - right, height - top - bottom));
  const x0 = left + (width - left - right - side) / 2;
  const y0 = top + (height - top - bottom - side) / 2;
  return {
    side,
    unit: Math.max(side / 100, 1.7),
    x: (at) => round(x0 + at * side),
    y: (at) => round(y0 + (1 - at) * side),
    at: (x, y) => [(x - x0) / side, 1 - (y - y0) / side],
  };
}

function drawMark({ shape, points, colour, size, radius }, { x, y, side, unit }) {
  const pixel = (point) => `${x(point[0])},${y(point[1])}`;
  function trace(point, place) {
    if (shape === "box" || shape === "tile") return `M${pixel(point)}H${x(point[2])}V${y(point[3])}H${x(point[0])}Z`;
    if (shape === "point") return `M${pixel(point)}${disc(round(clamp(2 * unit, 5.5, 13)))}`;
    if (shape === "region") return `M${pixel(point)}${disc(round(radius * side))}`;
    if (shape === "crosshair") return `M${x(0)},${y(point[1])}H${x(point[0])}V${y(0)}`;
    if (shape in SYMBOLS) return `M${pixel(point)}${SYMBOLS[shape](round((size ?? 1) * unit))}`;
    return (place ? "L" : "M") + pixel(point);
  }
  const weight = shape in SYMBOLS ? 0.36 * (size ?? 1) ** 0.7 : 0.75 * (size ?? (shape === "line" ? 1 : 0.6));
  const style = `--ink: var(--${colour}); --weight: ${round(Math.max(weight * unit, shape in SYMBOLS ? 1 : 2))}px`;
  return node("path.mark", { d: points.map(trace).join(""), class: shape, style });
}

function drawAxes({ axes, grid = 5, diagonal, diagonalEnd = 0.95, xMost = 1 }, { x, y, side }, { em }) {
  const lines = times(grid - 1, (step) => (step + 1) / grid);
  const ticks = side > 14 * em ? [0, 0.2, 0.4, 0.6, 0.8, 1] : [0, 1];
  return [
    lines.map((at) => [rule(x(at), y(0), x(at), y(1), "grid"), rule(x(0), y(at), x(1), y(at), "grid")]),
    ticks.map((at) => [
      text(x(at), y(0) + 1.05 * em, String(at * xMost), { class: "tick" }),
      text(x(0) - 0.6 * em, y(at) + 0.28 * em, String(at), { class: "tick", "text-anchor": "end" }),
    ]),
    text(x(0.5), y(0) + (ticks.length > 2 ? 2.3 : 2) * em, axes[0]),
    text(0, 0, axes[1], {
      transform: `translate(${x(0) - (ticks.length > 2 ? 2.4 : 1.7) * em},${y(0.5)}) rotate(-90)`,
    }),
    diagonal && rule(x(0), y(0), x(1), y(1), "diagonal"),
    diagonal &&
      text(0, em, diagonal, {
        class: "tick",
        "text-anchor": "end",
        transform: `translate(${x(diagonalEnd)},${y(diagonalEnd)}) rotate(-45)`,
      }),
  ];
}

/** Beside its point, on the side that has room, and below any label that is in its way. */
function drawLabels(labels, { x, y }, { em }) {
  const taken = [];
  const ordered = [...labels].sort((a, b) => b.at[1] - a.at[1]);
  return ordered.map(({ at, text: words }) => {
    const width = words.length * LETTER_WIDTH * em;
    const isLeft = x(at[0]) + 1.1 * em + width > x(1) && at[0] > 0.5;
    const left = isLeft ? x(at[0]) - 1.1 * em - width : x(at[0]) + 1.1 * em;
    let line = clamp(y(at[1]) + 0.8 * em, y(1) + em, y(0) - 0.4 * em);
    for (const other of taken) {
      const overlaps = left < other.right && other.left < left + width && Math.abs(other.line - line) < 1.15 * em;
      if (overlaps) line = other.line + 1.15 * em;
    }
    taken.push({ left, right: left + width, line });
    return text(isLeft ? left + width : left, line, words, { class: "label", "text-anchor": isLeft ? "end" : "start" });
  });
}

/** A real button, so that it takes the keyboard, and so that a finger drags it where the rest of the plane scrolls. */
function drawHandle(name, at, shift, frame, box, change) {
  const toHundredth = (share) => Math.round(100 * clamp(share, 0, 1)) / 100;
  const moveTo = ([x, y]) => change({ [`${name}.x`]: toHundredth(x), [`${name}.y`]: toHundredth(y), held: name });
  return node(
    box.isThumbnail ? "span.handle" : "button.handle",
    {
      key: name,
      type: !box.isThumbnail && "button",
      "data-handle": name,
      "aria-label": !box.isThumbnail && `${name}, at ${at.join(" and ")}. The arrow keys move it.`,
      style: `left: ${(100 * frame.x(at[0])) / box.width}%; top: ${(100 * frame.y(at[1] + shift)) / box.height}%`,
      onpointerdown(event) {
        if (box.isThumbnail) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        event.currentTarget.dataset.shift = shift;
        change({ held: name });
      },
      onpointermove(event) {
        const handle = event.currentTarget;
        if (!handle.hasPointerCapture(event.pointerId)) return;
        const [x, y] = frame.at(...placeOf(event, handle.parentElement, box));
        moveTo([x, y - Number(handle.dataset.shift)]);
      },
      onkeydown(event) {
        if (!(event.key in NUDGES)) return;
        event.preventDefault();
        moveTo(at.map((share, axis) => share + 0.05 * NUDGES[event.key][axis]));
      },
    },
    name,
  );
}

export function plane(picture, box, change) {
  const frame = frameOf(picture, box);
  const { x, y, side } = frame;
  const hasWords = !box.isThumbnail;
  const follow = picture.pick && hasWords && ((across, down) => change(picture.pick(frame.at(across, down))));
  return [
    canvas(
      box,
      picture.description,
      follow,
      node("rect.paper", { x: x(0), y: y(1), width: round(side), height: round(side), rx: 3 }),
      hasWords && picture.title && text(x(0.5), y(1) - 0.45 * box.em, picture.title, { class: "title" }),
      node("g", {}, hasWords && picture.axes && drawAxes(picture, frame, box)),
      node(
        "g",
        {},
        picture.marks.map((mark) => drawMark(mark, frame)),
      ),
      node("g", {}, hasWords && drawLabels(picture.labels ?? [], frame, box)),
    ),
    Object.entries(picture.handles ?? {}).map(([name, at]) =>
      drawHandle(name, at, picture.handleShifts?.[name] ?? 0, frame, box, change),
    ),
  ];
}
