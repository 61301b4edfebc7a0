// One score's rows, as live/payload.py sends them. A long sweep arrives in part: `row` holds each row's place in it.
import { nearest } from "./dom.js";
import { decoded } from "./format.js";

export class Series {
  constructor(data) {
    Object.assign(this, data, { threshold: data.threshold.map(decoded), shortened: new Map(data.shortened) });
    this.length = data.row.length;
    this.positives = data.tp.at(-1);
    this.negatives = data.fp.at(-1);
  }

  counts(index) {
    const [tp, fp] = [this.tp[index], this.fp[index]];
    const counts = { tp, fp, fn: this.positives - tp, tn: this.negatives - fp };
    if (!this.caught) return counts;
    return { ...counts, caught: this.caught[index], missed: this.caught.at(-1) - this.caught[index] };
  }

  /** The sum of the amounts in each cell. */
  amounts(index) {
    const { caught, missed } = this.counts(index);
    const fp = this.wrongly_flagged[index];
    return { tp: caught, fp, fn: missed, tn: this.wrongly_flagged.at(-1) - fp };
  }

  /** The last index that passes a test which holds up to some row and fails after it. */
  lastWhere(passes) {
    let [low, high] = [0, this.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (passes(middle)) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  indexAt(threshold) {
    if (threshold === null) return 0;
    return this.lastWhere((i) => (this.lower ? this.threshold[i] <= threshold : this.threshold[i] >= threshold));
  }

  indexNear(position) {
    return nearest(this.length, (index) => Math.abs(this.at[index] - position));
  }

  /** Whether no unsent row follows this one. */
  isWholeAfter(index) {
    if (this.is_pool?.[index + 1]) return false;
    return index === this.length - 1 || this.row[index + 1] === this.row[index] + 1;
  }

  /** Whether the counts at a threshold are known here. */
  knows(threshold) {
    const index = this.indexAt(threshold);
    return this.threshold[index] === threshold || this.isWholeAfter(index);
  }
}
