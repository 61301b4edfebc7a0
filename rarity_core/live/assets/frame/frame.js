// A live chart: the threshold's strip above one large chart. The chart is a part, as panel/panel.js describes.
import { mountParts } from "../panel/panel.js";
import { Store } from "../panel/store.js";
import { remark } from "../panel/words.js";
import { strip } from "./strip.js";

/** What Python sent for a chart is of one score and its rows, so the three only ever change together. */
class ChartStore extends Store {
  receive(data) {
    if (data.serial >= this.serial && !this.unreported) super.receive(data);
  }

  setThreshold(threshold) {
    if (!this.data.is_frozen) super.setThreshold(threshold);
  }

  commit(cell) {
    if (!this.data.is_frozen) super.commit(cell);
  }

  change(changes) {
    const shown = this.view;
    this.view = { ...shown, ...changes };
    this.commit();
    Object.assign(this, { view: shown, waiting: true, message: "" });
    this.update();
  }
}

/**
 * `chart(store)` makes the part. It finds what Python sent for it in `store.data.chart`.
 * `chart.answer(store)`, if there is one, makes the part that stands first.
 */
export const framed = (chart) => (parent, data, send) => {
  const store = new ChartStore(data, send);
  const mounted = mountParts(parent, store, {
    get above() {
      return [chart.answer, ...(store.data.is_frozen ? [] : [strip, remark])].filter(Boolean);
    },
    views: [chart],
    below: [],
    builtFrom: () => [store.job, store.data.figures, store.data.is_frozen, store.scores.map((score) => score.name)],
    kind: () => (store.data.is_frozen ? "live-chart frozen" : "live-chart"),
  });
  return { receive: (next) => store.receive(next), remove: () => mounted.remove() };
};
