// The counts of each part of the cases at each stop of the slider, as live/charts/parts.py sends them.

export class PartCounts {
  constructor(data) {
    this.data = data;
    this.totals = this.sums(data.part.length);
  }

  /** For each part, the sums of its cells before `end`. */
  sums(end) {
    const { size, part, positives, negatives, amounts } = this.data;
    const [tp, fp, caught] = [0, 1, 2].map(() => new Float64Array(size));
    for (let cell = 0; cell < end; cell++) {
      tp[part[cell]] += positives[cell];
      fp[part[cell]] += negatives[cell];
      if (amounts) caught[part[cell]] += amounts[cell];
    }
    return { tp, fp, caught };
  }

  /** The contingency table of a part that has these true and false positives. */
  table(part, tp, fp) {
    return { tp, fp, fn: this.totals.tp[part] - tp, tn: this.totals.fp[part] - fp };
  }

  /** Each part's table at a stop. */
  at(index) {
    const { tp, fp, caught } = this.sums(this.data.ends[index]);
    return Array.from(tp, (_, part) => {
      const table = this.table(part, tp[part], fp[part]);
      if (!this.data.amounts) return table;
      return { ...table, caught: caught[part], missed: this.totals.caught[part] - caught[part] };
    });
  }

  /** At each stop, the true and false positives of one part, or of them all. */
  along(only = null) {
    const { ends, part, positives, negatives } = this.data;
    let [tp, fp, cell] = [0, 0, 0];
    return ends.map((end) => {
      for (; cell < end; cell++) {
        if (only === null || part[cell] === only) [tp, fp] = [tp + positives[cell], fp + negatives[cell]];
      }
      return { tp, fp };
    });
  }
}

const made = new WeakMap();

/** Those of the chart that the store now holds. */
export function partCounts(store) {
  const { counts } = store.data.chart;
  if (!made.has(counts)) made.set(counts, new PartCounts(counts));
  return made.get(counts);
}

/** Each part's table at the threshold. Null for a test at a typed threshold, until Python has counted there. */
export function tablesNow(store) {
  const { at_point: sent } = store.data.chart;
  if (sent && store.isAsSent) return sent;
  if (sent && store.threshold !== store.score.threshold[store.index]) return null;
  return partCounts(store).at(store.index);
}
