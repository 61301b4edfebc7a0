// Labels only for the rows that a score flagged, and perhaps for a random few of the others. See data/design/audit.py.
// A stratum is a number of `rows`, and how many of them are `labelled`. A fit is a log-likelihood ratio.
import { counted, least, most, placesBy, quoted, total } from "../reading/known.js";
import { roughNumbers } from "../reading/numbers.js";

const LEAST_UNLABELLED = 0.2; // of the rows
const CLEAR_FIT = 12;
const FURTHER_CUT = 8;
const TIMES_AS_OFTEN = 2;
const FEW_VALUES = 10;

const pooled = (strata) => ({
  rows: total(strata.map(({ rows }) => rows)),
  labelled: total(strata.map(({ labelled }) => labelled)),
});

function logLikelihood({ labelled, rows }) {
  const term = (count) => (count ? count * Math.log(count / rows) : 0);
  return term(labelled) + term(rows - labelled);
}

/** The strata of rising values, pooled between the places where the labelled share changes. */
function ranges(strata, leastFit) {
  const all = pooled(strata);
  let below = pooled([]);
  const cuts = strata.slice(0, -1).map((stratum, place) => {
    below = pooled([below, stratum]);
    const above = { rows: all.rows - below.rows, labelled: all.labelled - below.labelled };
    const fit = logLikelihood(below) + logLikelihood(above) - logLikelihood(all);
    // A short run without labels is chance, and no range that an audit left out.
    return { at: place + 1, fit: fit < CLEAR_FIT && !(below.labelled && above.labelled) ? 0 : fit };
  });
  const best = cuts.reduce((a, b) => (b.fit > a.fit ? b : a), { fit: 0 });
  if (best.fit < leastFit) return [all];
  return [...ranges(strata.slice(0, best.at), FURTHER_CUT), ...ranges(strata.slice(best.at), FURTHER_CUT)];
}

function strataOf(table, column, labels) {
  const stratum = (places) => ({ rows: places.length, labelled: places.filter((at) => labels[at] !== null).length });
  const places = placesBy(column.isNumeric ? roughNumbers(table, column) : column.cells);
  if (!column.isNumeric) return places.size > labels.length / 2 ? [] : [...places.values()].map(stratum);
  const unscored = places.has(NaN) ? [stratum(places.get(NaN))] : [];
  places.delete(NaN);
  const rising = [...places].sort((a, b) => a[0] - b[0]).map(([, rows]) => stratum(rows));
  const areKept = rising.length <= 2 || (rising.length <= FEW_VALUES && rising.every(({ labelled }) => labelled));
  return [...(areKept ? rising : ranges(rising, 1)), ...unscored];
}

function isSelective(strata) {
  const shares = strata.map(({ rows, labelled }) => labelled / rows);
  const fit = total(strata.map(logLikelihood)) - logLikelihood(pooled(strata));
  return fit >= CLEAR_FIT && most(shares) >= TIMES_AS_OFTEN * least(shares);
}

export function partlyLabelled({ table, label, score, others, labels }) {
  const unlabelled = labels.filter((each) => each === null).length;
  if (unlabelled < LEAST_UNLABELLED * labels.length - 1e-9) return null;
  const mayFlag = [score, ...others.filter(({ heading }) => table.known.part.may_flag.test(heading))];
  const found = mayFlag.find((column) => isSelective(strataOf(table, column, labels)));
  return (
    found &&
    `${quoted(label.name)} is empty in ${counted(unlabelled, "row")}, and which rows those are depends on ` +
      `${quoted(found.name)}. Leaving them out would bias every figure.`
  );
}
