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

  change(changes) {
    const shown = this.view;
    this.view = { ...shown, ...changes };
    this.commit();
    Object.assign(this, { view: shown, waiting: true, message: "" });
    this.update();
  }
}

/** `chart(store)` makes the part. It finds what Python sent for it in `store.data.chart`. */
export const framed = (chart) => (parent, data, send) => {
  const store = new ChartStore(data, send);
  const mounted = mountParts(parent, store, {
    above: [strip, remark],
    views: [chart],
    below: [],
    builtFrom: () => [store.job, store.data.figures, store.scores.map((score) => score.name)],
    kind: () => "live-chart",
  });
  return { receive: (next) => store.receive(next), remove: () => mounted.remove() };
};
