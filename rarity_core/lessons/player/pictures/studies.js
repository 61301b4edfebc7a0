// One dot for each study, piled up by how far its result lies from the truth.
import { node } from "../view.js";
import { figureText } from "../wording.js";
import { canvas, clamp, round, rule, text } from "./parts.js";
import { dots } from "./people.js";

const BIN = 0.025;
const BINS = 27; // on each side of 0
const TICKS = [-0.6, -0.4, -0.2, 0, 0.2, 0.4, 0.6];

/** Only an error of exactly 0 lies on the line, so the dots on each side can be counted. */
const binOf = (error) => Math.sign(error) * clamp(Math.round(Math.abs(error) / BIN), 1, BINS - 1);

/** Without `errors`, it is an empty frame with a question mark. */
export function studies(picture, box, change, labels) {
  const { errors = [], mean, captions } = picture;
  const { width, height, em, isThumbnail } = box;
  const side = isThumbnail ? 3 : 0.6 * em;
  const [top, bottom] = isThumbnail ? [3, height - 3] : [1.6 * em, height - 2.5 * em];
  const step = (width / 2 - side) / BINS;
  const across = (error) => width / 2 + (error / BIN) * step;
  const filled = new Map();
  const seats = errors.map((error) => {
    const bin = binOf(error);
    filled.set(bin, (filled.get(bin) ?? 0) + 1);
    return [bin, filled.get(bin)];
  });
  const room = bottom - top - (isThumbnail ? 6 : 3.4 * em);
  const rise = Math.min(2 * step, room / Math.max(1, ...filled.values()));
  const places = seats.map(([bin, seat]) => [across(bin * BIN), bottom - 2 - (seat - 0.5) * rise]);
  const marks = errors.map((error) => ({ isIll: true, outcome: error > 0 ? "fp" : "tn" }));
  const signed = (at) => (at ? figureText(at, "+.1") : "0");
  const found = errors.length > 0 && [
    text(2 * side, top + 1.4 * em, captions[0], { class: "count tn", "text-anchor": "start" }),
    text(width - 2 * side, top + 1.4 * em, captions[1], { class: "count fp", "text-anchor": "end" }),
    rule(across(mean), top, across(mean), bottom, "cut"),
    text(across(mean), top - 0.5 * em, captions[2], { class: "title" }),
  ];
  const words = [
    TICKS.map((at) => text(across(at), bottom + 1.05 * em, signed(at), { class: "tick" })),
    text(width / 2, bottom + 2.2 * em, labels.error),
    found || text(width / 2, (top + bottom) / 2 + em, "?", { class: "question-mark", style: "font-size: 5em" }),
  ];
  return canvas(
    box,
    picture.description,
    null,
    node("rect.paper", { x: side, y: top, width: width - 2 * side, height: bottom - top, rx: 4 }),
    node("rect.shade", { x: width / 2, y: top, width: round(width / 2 - side), height: bottom - top }),
    rule(width / 2, top, width / 2, bottom, "diagonal"),
    node("g", {}, !isThumbnail && words),
    dots(marks, places, 0.53 * Math.min(step, rise)),
  );
}
