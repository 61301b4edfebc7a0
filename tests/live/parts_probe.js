// Lets the tests move the threshold of a chart of parts without a page.
import { Store } from "../../rarity_core/live/assets/panel/store.js";
import { tablesNow } from "../../rarity_core/live/assets/parts/counts.js";

window.tables = (data, typed) => {
  const store = new Store({ ...JSON.parse(data), serial: 0 }, null);
  const at = (threshold) => {
    store.setThreshold(threshold);
    return tablesNow(store);
  };
  const first = tablesNow(store);
  const stops = [null, ...store.score.threshold.slice(1)].map((threshold) => [threshold, at(threshold)]);
  return { first, stops, typed: at(typed) };
};
