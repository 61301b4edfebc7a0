// The active score's metrics along the slider's own axis. `sent.metrics` has each one's key and colour.
import { linearScale, scoreScale } from "../../frame/scales.js";
import { metricTitle } from "../../frame/strip.js";
import { chartLine } from "../../shared/chart.js";
import { svg } from "../../shared/dom.js";
import { metricValue } from "../../shared/formula.js";

/** A row's value holds from its own threshold up to the next row's. */
function steps(score, values) {
  return values.flatMap((value, index) => {
    if (!index) return [];
    return [score.at[index], score.at[index + 1] ?? score.at[index]].map((at) => [at, value]);
  });
}

export function byThresholdScene(store, sent) {
  const { score } = store;
  const lines = sent.metrics.map(({ key, colour, kind }) => {
    const metric = store.metric(key);
    const values = score.row.map((_, index) => metricValue(metric, score.counts(index), store.view.assumptions));
    return { name: metricTitle(store, metric), colour, kind, values, points: steps(score, values) };
  });
  const finite = lines.flatMap(({ values }) => values.filter(Number.isFinite));
  const low = finite.reduce((least, value) => Math.min(least, value), 0);
  const high = finite.reduce((most, value) => Math.max(most, value), 1);
  const across = scoreScale(score);
  const remark = score.axis.scale === "linear" ? "" : ` (${score.axis.scale} scale)`;

  function cut(frame) {
    const at = score.at[store.index];
    const [x] = frame.pixels([at, 0]);
    const dots = lines
      .filter(({ values }) => Number.isFinite(values[store.index]))
      .map(({ values, colour }) => {
        const [cx, cy] = frame.pixels([at, values[store.index]]);
        return svg("circle", { cx, cy, r: 5.5, fill: colour, class: "on-line" });
      });
    return [chartLine(x, frame.top - 6, x, frame.bottom, "cut"), ...dots];
  }
  return {
    label: `The figures at each cut-off of ${score.name}`,
    x: { ...across, title: across.title + remark },
    y: linearScale("", low, high),
    lines,
    isAcross: true,
    rowAt: (x, _, frame) => score.indexNear((x - frame.left) / frame.width),
    moving: cut,
    reserved(frame) {
      const [x] = frame.pixels([score.at[store.index], 0]);
      return [{ left: x - 7, right: x + 7, top: frame.top, bottom: frame.bottom }];
    },
  };
}
