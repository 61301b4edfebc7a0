// The scores' curves.
import { plot } from "../frame/plot.js";
import { linearScale } from "../frame/scales.js";

export function chart(store) {
  const rates = (score) => score.tp.map((tp, index) => [score.fp[index] / score.negatives, tp / score.positives]);
  return plot(store, () => ({
    label: "ROC curves",
    x: linearScale("False-positive rate"),
    y: linearScale("Sensitivity"),
    isSquare: true,
    lines: store.scores.map((score, place) => ({
      points: rates(score),
      name: score.name,
      colour: score.colour,
      kind: score === store.score ? "active" : "",
      choose: () => store.change({ score: place }),
    })),
    track: rates(store.score),
  }));
}
