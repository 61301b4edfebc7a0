// The way from a lesson to the student's own file.
import { changed, EXERCISES } from "../route.js";
import { node } from "../view.js";
import { button } from "./frame.js";

const TRY = "Try this on my data";

export function ownData(player) {
  const { host, texts, place } = player;
  if (!place.lesson.takes_own && !place.lesson.leads_to) return false;
  if (host.desk && !place.lesson.takes_own && place.lesson.leads_to.page !== "threshold") {
    const words = "To try this lesson on your own data, you need the full Rarity Lab.";
    return (place.step === EXERCISES || texts.own) && node("p.own-data.quiet", {}, words);
  }
  const start = { own: 1, threshold: null, guess: null, judged: null };
  if (!place.lesson.takes_own || !host.own) {
    const returnTo = changed(texts, place.step === EXERCISES ? { ...start, step: 1 } : start);
    return node(
      "p.own-data",
      {},
      button(TRY, () => host.tryOwn(returnTo), { class: "small" }),
    );
  }
  if (place.step === EXERCISES) {
    return node(
      "p.own-data",
      {},
      button(TRY, () => player.go(changed(texts, { ...start, step: 1 })), { class: "small" }),
    );
  }
  const onchange = () => player.change({ ...start, own: texts.own ? null : 1 });
  return node(
    "p.own-data",
    {},
    node("label", {}, node("input", { type: "checkbox", checked: Boolean(texts.own), onchange }), TRY),
    texts.own &&
      node(
        "span.quiet",
        {},
        `The figures are of “${host.own.name}”.`,
        host.own.is_weighted && " Each row counts with its weight.",
      ),
  );
}
