// The table at any stop of a control, and its figures, as in evaluation/classes/table.py.
// A table is flat: a row for each true class, a column for each decided class, and a last column for no decision.

const ROUNDING = 1e-11; // of all the cases: what is left of sums of fractional weights that should cancel

const sum = (values) => values.reduce((total, value) => total + value, 0);
export const share = (part, whole) => (whole > 0 ? part / whole : NaN);

function runningSums(counts) {
  const sums = new Float64Array(counts.length + 1);
  counts.forEach((count, stop) => (sums[stop + 1] = sums[stop] + count));
  return sums;
}

/** The table at each stop of `Moves` in live/classes/moves.py, from the one at the present stop. */
export function tablesAlong(moves, present) {
  const gone = moves.counts.map(runningSums);
  const noise = ROUNDING * sum(present);
  return (stop) => {
    const table = Float64Array.from(present);
    gone.forEach((sums, place) => {
      const cases = sums[stop + 1] - sums[moves.now + 1];
      table[moves.sources[place]] -= cases;
      table[moves.targets[place]] += cases;
    });
    return stop === moves.now ? table : table.map((cases) => (cases < noise ? 0 : cases));
  };
}

/** The table for any cut-offs. Each is the place of a stop, and the place after the last is never reached. */
export function stageTables(counts) {
  const below = counts.map(runningSums);
  return (cuts) => {
    const edges = [0, ...cuts, counts[0].length];
    const row = (sums) => [...counts.map((_, stage) => sums[edges[stage + 1]] - sums[edges[stage]]), 0];
    return Float64Array.from(below.flatMap(row));
  };
}

function meanOfDefined(values) {
  const defined = values.filter((value) => !Number.isNaN(value));
  return share(sum(defined), defined.length);
}

/** Among the cases that were decided. `costs` has a row for each true class. */
export function figuresOf(table, size, costs = null, abstainCost = null) {
  const classes = Array.from({ length: size }, () => ({ actual: 0, given: 0 }));
  let [decided, abstained, cost] = [0, 0, 0];
  classes.forEach((own, row) => {
    for (let column = 0; column < size; column++) {
      const cases = table[row * (size + 1) + column];
      own.actual += cases;
      classes[column].given += cases;
      if (costs) cost += cases * costs[row][column];
    }
    own.right = table[row * (size + 2)];
    own.abstained = table[row * (size + 1) + size];
    decided += own.actual;
    abstained += own.abstained;
  });
  for (const own of classes) {
    const others = decided - own.actual;
    own.recall = share(own.right, own.actual);
    own.precision = share(own.right, own.given);
    own.specificity = share(others - (own.given - own.right), others);
    own.f1 = share(2 * own.right, own.actual + own.given);
  }
  const macro = (key) => meanOfDefined(classes.map((own) => own[key]));
  const right = sum(classes.map((own) => own.right));
  const totals = {
    accuracy: share(right, decided),
    balanced_accuracy: macro("recall"),
    macro_precision: macro("precision"),
    macro_f1: macro("f1"),
    micro_f1: share(right, decided),
    coverage: share(decided, decided + abstained),
    cost: abstainCost === null ? share(cost, decided) : share(cost + abstainCost * abstained, decided + abstained),
  };
  return { classes, totals, right, decided, abstained };
}
