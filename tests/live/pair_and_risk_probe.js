// Lets the tests read the charts of two scores and of a risk at any thresholds, without a page.
import { sidesAt } from "../../rarity_core/live/assets/charts/calibration.js";
import { headline, pairAt } from "../../rarity_core/live/assets/charts/head_to_head.js";
import { strategiesAt } from "../../rarity_core/live/assets/charts/net_benefit.js";
import { Store } from "../../rarity_core/live/assets/panel/store.js";

const READERS = {
  head_to_head: (store) => ({ ...pairAt(store), headline: headline(store) }),
  net_benefit: (store) => strategiesAt(store).strategies.map(({ benefit }) => benefit),
  calibration: sidesAt,
};

window.read = (name, data, thresholds) => {
  const store = new Store({ ...JSON.parse(data), serial: 0 }, null);
  return thresholds.map((threshold) => {
    store.setThreshold(threshold);
    return READERS[name](store);
  });
};
