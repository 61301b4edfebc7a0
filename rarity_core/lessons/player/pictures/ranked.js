// People in a list, from the highest score down, with a line under those who are flagged.
import { node } from "../view.js";
import { canvas, clamp, round, rule, text } from "./parts.js";

export function ranked(picture, box, change, labels) {
  const { people, flagged } = picture;
  const width = Math.min(box.width - 4, 9.5 * box.em);
  const left = (box.width - width) / 2;
  const pitch = (box.height - 4) / people.length;
  const em = Math.min(box.em, 0.8 * pitch, width / 8);
  const rows = people.map(({ score, isIll, isTied }, place) => {
    const top = 2 + place * pitch;
    const baseline = top + pitch / 2 + 0.35 * em;
    const outcome = isIll ? "tp" : "fp";
    return node(
      "g.rank",
      { class: place < flagged ? `${outcome} flagged` : outcome, style: `font-size: ${round(em)}px` },
      node("rect", {
        class: isTied && "tied",
        x: round(left),
        y: round(top + 1),
        width: round(width),
        height: round(pitch - 2),
        rx: 3,
      }),
      text(left + 0.35 * em, baseline, isIll ? "●" : "■", { class: "symbol", "text-anchor": "start" }),
      text(left + 1.3 * em, baseline, isIll ? labels.ill : labels.healthy, { "text-anchor": "start" }),
      text(left + width - 0.3 * em, baseline, String(score), { "text-anchor": "end" }),
    );
  });
  const follow = (x, y) => change(picture.pick(clamp(Math.floor((y - 2) / pitch), 0, people.length - 1)));
  const cut = 2 + flagged * pitch;
  return canvas(
    box,
    picture.description,
    picture.pick && follow,
    node("g", { key: "ranked" }, rows),
    rule(left - 2, cut, left + width + 2, cut, "cut"),
  );
}
