// Lets the tests read pasted text as the page does.
import { metricBounds } from "../../rarity_core/live/assets/panel/intervals.js";
import { encoded } from "../../rarity_core/live/assets/shared/format.js";
import { metricValue } from "../../rarity_core/live/assets/shared/formula.js";
import { lessonScoreOf, panelOf, sweepOfStudy } from "../../rarity_core/lessons/pasting/figures/payload.js";
import { Known } from "../../rarity_core/lessons/pasting/reading/known.js";
import { readPasted } from "../../rarity_core/lessons/pasting/study.js";

const known = new Known(window.settings);

window.pasted = (text, chosen) => {
  const { table, study, refusal } = readPasted(text, chosen, known);
  const columns = table && Object.fromEntries(table.columns.map(({ name, cells }) => [name, cells]));
  if (!study) return { columns, refusal: refusal.message };
  const sweep = sweepOfStudy(study);
  const panel = panelOf(study, sweep, known, window.settings);
  const counts = sweep.counts(panel.point.row);
  const { assumptions } = panel.view;
  const bounds = panel.metrics.map((metric) => {
    const value = metricValue(metric, counts, assumptions);
    return [metric.key, metricBounds(metric, value, counts, assumptions, panel.recipe).map(encoded)];
  });
  const lesson = lessonScoreOf(study, sweep, window.settings);
  return { columns, gaps: study.gaps, panel, bounds: Object.fromEntries(bounds), lesson };
};
