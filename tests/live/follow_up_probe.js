// Lets the tests move a panel's horizon without a page.
import { groupsOf } from "../../rarity_core/live/assets/follow_up/survival.js";
import { Store } from "../../rarity_core/live/assets/panel/store.js";

window.moved = (data, horizon, threshold) => {
  const store = new Store({ ...JSON.parse(data), serial: 0 }, null);
  store.setThreshold(threshold);
  store.moveHorizon(horizon);
  const scores = store.scores.map(({ threshold, tp, fp, summaries, follow_up }) => ({
    threshold: threshold.slice(1),
    tp,
    fp,
    summaries,
    sizes: follow_up.sizes,
  }));
  return { scores, groups: groupsOf(store) };
};
