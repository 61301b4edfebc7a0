// A test with a few possible scores. Each has a column of people: the ill above the line, and the healthy below it.
import { times } from "../random.js";
import { node } from "../view.js";
import { canvas, clamp, round, rule, text } from "./parts.js";
import { cutLine, dots } from "./people.js";

const ABREAST = [5, 10];

/** `levels` have a `score`, and counts of the `ill` and the `healthy`. Those that are not `isChosen` fade. */
export function levels(picture, box, change, labels) {
  const { width, height, em, isThumbnail } = box;
  const { threshold } = picture;
  const side = isThumbnail ? 3 : 0.6 * em;
  const [top, bottom] = isThumbnail ? [3, height - 3] : [1.6 * em, height - 2.5 * em];
  const column = (width - 2 * side) / picture.levels.length;
  const centre = (place) => side + (place + 0.5) * column;
  const room = bottom - top - (isThumbnail ? 10 : 3.6 * em);
  const rowsOf = (name, abreast) => Math.ceil(Math.max(...picture.levels.map((level) => level[name])) / abreast);
  const pitchWith = (abreast) =>
    Math.min((0.86 * column) / abreast, room / (rowsOf("ill", abreast) + rowsOf("healthy", abreast)));
  const abreast = ABREAST.reduce((best, each) => (pitchWith(each) > pitchWith(best) ? each : best));
  const pitch = pitchWith(abreast);
  const middle = (top + bottom + pitch * (rowsOf("ill", abreast) - rowsOf("healthy", abreast))) / 2;

  const people = [];
  const counts = [];
  picture.levels.forEach((level, place) => {
    for (const isIll of [true, false]) {
      const [size, way] = isIll ? [level.ill, -1] : [level.healthy, 1];
      const outcome = `${isIll ? level.illOutcome : level.healthyOutcome}${level.isChosen ? "" : " faded"}`;
      const seatAt = (seat) => [
        centre(place) + ((seat % abreast) - (abreast - 1) / 2) * pitch,
        middle + way * (3 + (Math.floor(seat / abreast) + 0.5) * pitch),
      ];
      people.push(...times(size, (seat) => ({ isIll, outcome, at: seatAt(seat) })));
      const end = middle + way * (3 + Math.ceil(size / abreast) * pitch) + (isIll ? -0.35 : 1.05) * em;
      counts.push(text(centre(place), end, size, { class: level.isChosen ? "title" : "tick" }));
    }
  });

  const first = picture.levels.findIndex((level) => level.score === threshold);
  const cut = side + first * column;
  const follow = (x) => change(picture.pick(clamp((x - side) / column, 0, picture.levels.length - 0.01)));
  const words = [
    counts,
    text(2 * side, top + 1.3 * em, labels.ill_people, { class: "label", "text-anchor": "start" }),
    text(width - 2 * side, bottom - 0.6 * em, labels.healthy_people, { class: "label", "text-anchor": "end" }),
    text(side, top - 0.5 * em, `← ${labels.not_flagged}`, { class: "tick", "text-anchor": "start" }),
    text(width - side, top - 0.5 * em, `${labels.flagged} →`, { class: "tick", "text-anchor": "end" }),
    picture.levels.map((level, place) => text(centre(place), bottom + 1.05 * em, level.score, { class: "tick" })),
    text(width / 2, bottom + 2.2 * em, labels.score),
  ];
  return canvas(
    box,
    picture.description,
    !isThumbnail && follow,
    node("rect.paper", { x: side, y: top, width: width - 2 * side, height: bottom - top, rx: 4 }),
    node("rect.shade", { x: round(cut), y: top, width: round(width - side - cut), height: bottom - top }),
    rule(side, middle, width - side, middle, "base"),
    dots(
      people,
      people.map((person) => person.at),
      0.46 * pitch,
    ),
    cutLine(cut, top, bottom, em, picture.hasGrip && !isThumbnail),
    node("g", {}, !isThumbnail && words),
  );
}
