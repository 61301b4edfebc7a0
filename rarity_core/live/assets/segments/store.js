// The panel's state, for a threshold in each segment. A choice is a list with an index into each segment's series.
// Python sends the best choice at each budget and at each limit on a gap, so a drag only looks one up.
import { Store } from "../panel/store.js";
import { limitOf } from "../panel/picker.js";
import { countText, decoded, encoded } from "../shared/format.js";
import { metricValue } from "../shared/formula.js";
import { Series } from "../shared/series.js";

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const isBudget = (limit) => limit.key === "flagged" && !limit.at_least;

function summed(tables) {
  const total = {};
  for (const table of tables) for (const key in table) total[key] = (total[key] ?? 0) + table[key];
  return total;
}

export class SegmentStore extends Store {
  adopt(data) {
    this.segments = data.segments.map((segment) => new Series({ ...data.scores[0], ...segment }));
    this.choice = data.choice;
    super.adopt(data);
  }

  receive(data) {
    if (this.unreported || data.serial < this.serial) return;
    this.serial = data.serial;
    this.adopt(data);
    this.draw();
  }

  /** Null unless the rule has a limit on the alerts. */
  get budget() {
    return (this.followsRule ? this.view.rule.constraints.find(isBudget)?.value : null) ?? null;
  }

  /** The limit on a gap that can be dragged, if there is one. */
  get gapLimit() {
    return this.view.rule.parity?.[0] ?? null;
  }

  /** As a budget counts them: at the assumed prevalence, if there is one. */
  alertsOf(counts) {
    return metricValue(this.metric("flagged"), counts, this.view.assumptions);
  }

  totalOf(choice) {
    return summed(this.segments.map((segment, place) => segment.counts(choice[place])));
  }

  get amounts() {
    return summed(this.segments.map((segment, place) => segment.amounts(this.choice[place])));
  }

  thresholdOf(place) {
    const { own } = this.view;
    return own ? decoded(own[place]) : this.segments[place].threshold[this.choice[place]];
  }

  get isAtPoint() {
    return same(this.choice, this.data.choice) && same(this.view.assumptions, this.data.view.assumptions);
  }

  /** The budget has its own box, so it alone does not unfold the settings. */
  get showsSettings() {
    if (!this.send) return true; // a report has no settings, and so needs no link to them
    const { assumptions, rule } = this.view;
    const hasOthers = !rule.constraints.every(isBudget);
    const acts = assumptions.prevalence !== null || hasOthers || (this.hasCosts && !this.leadsWithCosts);
    return Boolean((this.wantsSettings ||= acts));
  }

  get remark() {
    return this.message || (!this.waiting && this.isAtPoint && this.followsRule ? this.data.point.problem : "");
  }

  /** Finds the totals, and the one threshold for all rows that raises as many alerts as it can, and no more. */
  locate() {
    this.counts = this.totalOf(this.choice);
    const { tp, fp } = this.score;
    const alerts = (this.counts.tp + this.counts.fp) * (1 + 1e-12);
    this.index = this.score.lastWhere((index) => tp[index] + fp[index] <= alerts);
  }

  /** Shows a choice. Without one, the old figures stay up, dimmed, until Python has answered. */
  show(choice) {
    Object.assign(this, { unreported: true, message: "", question: {}, waiting: !choice });
    this.choice = choice ?? this.choice;
    this.locate();
    this.update();
  }

  follow(rule, choice) {
    Object.assign(this.view, { rule, own: null, follows: [true] });
    const { view, choice: sent } = this.data;
    this.show(this.isAsSent && view.follows[0] && same(rule, view.rule) ? sent : choice);
  }

  /** Whether Python's choices were made for what is now set, apart from the rule. Without it, they are all there is. */
  get isAsSent() {
    const { view, data } = this;
    return !this.send || (same(view.assumptions, data.view.assumptions) && view.active === data.view.active);
  }

  setBudget(budget) {
    const { rule, alerts, until, choices } = this.data.frontier;
    const parity = this.send ? (this.view.rule.parity ?? []) : rule.parity;
    const wanted = { ...rule, parity, constraints: [...rule.constraints, limitOf("flagged", budget)] };
    if (this.followsRule && same(wanted, this.view.rule)) return;
    const most = budget * (1 + 1e-12);
    const place = alerts.filter((needed) => needed <= most).length - 1;
    const isKnown = place >= 0 && most < decoded(until[place]) && this.isAsSent && same(parity, rule.parity);
    if (isKnown || this.send) return this.follow(wanted, isKnown ? choices[place] : null);
    if (place < 0) return this.say(`No thresholds meet the other limits within ${countText(budget)} alerts.`);
    this.setBudget(alerts[place]);
    this.say(`This report holds only some budgets. It shows the nearest below ${countText(budget)}.`);
  }

  /** Whether the costs of a gap are those of the rule on the screen. */
  get knowsGaps() {
    const apart = ({ parity = [], ...rule }) => [rule, parity[0]?.key, parity.slice(1)];
    return Boolean(this.data.gaps) && this.isAsSent && same(apart(this.view.rule), apart(this.data.view.rule));
  }

  setGap(gap) {
    if (gap === this.gapLimit.gap && this.followsRule && this.knowsGaps) return;
    const rule = this.send ? this.view.rule : this.data.view.rule;
    const [limit, ...others] = rule.parity;
    const { gaps = [], choices = [] } = this.data.gaps ?? {};
    const choice = this.knowsGaps || !this.send ? choices[gaps.indexOf(gap)] : null;
    if (choice || this.send) this.follow({ ...rule, parity: [{ ...limit, gap }, ...others] }, choice);
    else this.say(`This report holds only these limits: ${gaps.join(", ")}.`);
  }

  /** The rule picker knows nothing of gaps, so their limits stay. */
  applyRule(rule) {
    super.applyRule({ parity: this.view.rule.parity, ...rule });
  }

  /** The other segments stay where they are, and the rule no longer acts. */
  setOwn(place, threshold) {
    const segment = this.segments[place];
    const own = this.segments.map((_, each) => encoded(each === place ? threshold : this.thresholdOf(each)));
    const index = segment.indexAt(threshold);
    const isKnown = segment.knows(threshold);
    if (!isKnown && !this.send) {
      this.setOwn(place, segment.threshold[index]);
      return this.say(`This report holds only some of the thresholds, and ${threshold} is not among them.`);
    }
    Object.assign(this.view, { own, follows: [false] });
    this.show(isKnown ? this.choice.map((old, each) => (each === place ? index : old)) : null);
  }

  /** What `moves` and `stopSlider` need, to drag something of which `move(index)` sets the value. */
  control({ count, index, move }) {
    const store = this;
    function stop(report) {
      store.dragging = false;
      store.update();
      if (store.unreported) report();
    }
    return {
      get count() {
        return count();
      },
      get index() {
        return index();
      },
      moveTo(to) {
        clearTimeout(store.timer);
        Object.assign(store, { timer: null, dragging: true });
        move(to);
      },
      release: () => stop(() => this.commit()),
      releaseSoon: () => stop(() => this.commitSoon()),
    };
  }
}
