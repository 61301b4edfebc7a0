// The panel's state. Moves stay in the browser; `commit` reports them, and asks for what only the server can count.
import { seriesAt } from "../follow_up/recount.js";
import { casesText, decoded, encoded, ruleText } from "../shared/format.js";
import { caseNoun, jobMetrics } from "../shared/job.js";
import { Series } from "../shared/series.js";

const KEY_REPORT_MS = 300;
export const COST_KEYS = ["cost", "net_saving"];

export class Store {
  /** `send` is null in a page that has no server. */
  constructor(data, send) {
    this.send = send;
    this.parts = [];
    this.dragging = false;
    this.unreported = false;
    this.timer = null;
    this.hasTypedCost = false;
    this.wanted = null; // the number of rows that was last typed
    this.serial = data.serial;
    this.adopt(data);
  }

  get score() {
    return this.scores[this.view.score];
  }

  get job() {
    return this.view.job;
  }

  get curve() {
    return this.view.curve ?? this.figures.curve;
  }

  /** What the job shows unasked: the keys of its `headline` and `further` figures, and its `curve`. */
  get figures() {
    const job = this.data.jobs[this.job];
    return this.hasCosts ? job.with_costs : job;
  }

  get metrics() {
    return jobMetrics(this.data, this.job);
  }

  metric(key) {
    return this.metrics.find((metric) => metric.key === key);
  }

  get hasDates() {
    return this.data.periods.length > 0;
  }

  /** The capacity's periods that were worked: their `count`, and their `length`, to which a part adds its share. */
  get worked() {
    return this.score.worked[this.view.capacity_period];
  }

  /** The reviews of all the periods together, or 0 without a capacity. */
  get totalCapacity() {
    return Math.floor((this.view.capacity ?? 0) * (this.worked?.length ?? 0) + 1e-9);
  }

  /** Whether the server's figures are for the capacity on the screen. */
  get knowsCapacity() {
    return ["capacity", "capacity_period"].every((key) => this.view[key] === this.data.view[key]);
  }

  get hasLimits() {
    return this.view.rule.constraints.length > 0 || Boolean(this.view.rule.within_capacity);
  }

  /** Whether the active score's threshold is the rule's, and not one that a hand has set. */
  get followsRule() {
    return this.view.follows[this.view.score];
  }

  get threshold() {
    return decoded(this.view.thresholds[this.view.score]);
  }

  /** Whether what the server worked out for one threshold still describes what is on the screen. */
  get isAtPoint() {
    const sent = this.data.view;
    const row = this.score.row[this.index];
    return (
      row === this.data.point.row &&
      this.view.score === sent.score &&
      this.isAtHorizon &&
      this.isUnchanged(...Object.keys(sent.assumptions))
    );
  }

  /** Whether the threshold is the very one that the server counted at, and not only in the same row. */
  get isAsSent() {
    return this.view.thresholds[this.view.score] === this.data.view.thresholds[this.view.score];
  }

  /** Whether the horizon is the one that the server counted at. */
  get isAtHorizon() {
    return this.view.horizon === this.data.view.horizon;
  }

  /** Whether the horizon has moved, and only the server can count at it. */
  get awaitsHorizon() {
    return !this.isAtHorizon && !this.score.follow_up.patients;
  }

  isUnchanged(...assumptions) {
    return assumptions.every((key) => this.view.assumptions[key] === this.data.view.assumptions[key]);
  }

  adopt(data) {
    this.data = data;
    this.scores = data.scores.map((score) => new Series(score));
    this.view = structuredClone(data.view);
    this.message = data.message || data.lost.join(" ");
    this.waiting = false;
    this.question = {};
    this.locate();
  }

  /** Takes the server's answer, unless the user has moved on since asking. */
  receive(data) {
    if (this.dragging) return;
    if (data.serial >= this.serial && !this.unreported) {
      this.serial = data.serial;
      this.adopt(data);
    } else {
      if (!this.isAtHorizon || data.view.horizon !== this.view.horizon) return;
      const fresh = new Series(data.scores[this.view.score]);
      if (!fresh.knows(this.threshold) || fresh.lower !== this.score.lower) return;
      this.scores[this.view.score] = fresh;
      this.locate();
    }
    this.draw();
  }

  locate() {
    this.index = this.score.indexAt(this.threshold);
    this.counts = this.score.counts(this.index);
  }

  draw() {
    this.beforeDraw?.();
    for (const part of this.parts) part.draw?.();
    this.update();
  }

  update() {
    for (const part of this.parts) part.update?.();
    this.onUpdate?.();
  }

  openSettings(open = true) {
    this.wantsSettings = open;
    this.update();
  }

  /** Limits and assumptions are never hidden while they act, and never vanish in the middle of a drag. */
  get showsSettings() {
    const { assumptions, rule } = this.view;
    const acts = assumptions.prevalence !== null || (Boolean(this.send) && rule.constraints.length > 0);
    return Boolean((this.wantsSettings ||= acts || (this.hasCosts && !this.leadsWithCosts)));
  }

  /** Whether the costs and the capacity are on the screen from the start, without the other settings. */
  get leadsWithCosts() {
    return Boolean(this.data.amount) || this.showsCapacity;
  }

  get showsCapacity() {
    return this.hasDates && (this.job === "queue" || this.view.capacity !== null);
  }

  /** As `costs_are_given` in evaluation/job.py. A cost of 1 counts too, once it has been typed. */
  get hasCosts() {
    const { assumptions, rule } = this.view;
    const usesCosts = [rule.objective, ...rule.constraints.map(({ key }) => key)].some((key) =>
      COST_KEYS.includes(key),
    );
    return assumptions.cost_fp !== 1 || assumptions.cost_fn !== 1 || usesCosts || this.hasTypedCost;
  }

  /** The lowest cost and the highest net saving are at the same threshold. Each job has its word for it. */
  get costObjective() {
    return this.job === "queue" ? "net_saving" : "cost";
  }

  /** Whether a net saving means something to this user. */
  get showsSaving() {
    return this.hasCosts || this.curve === "saving";
  }

  get prevalence() {
    return this.view.assumptions.prevalence ?? this.score.positives / (this.score.positives + this.score.negatives);
  }

  say(message) {
    this.message = message;
    this.update();
  }

  /** What to say about the last thing typed. */
  get remark() {
    const flagged = this.counts.tp + this.counts.fp;
    if (!this.message && !this.waiting && this.followsRule && this.data.point.problem) return this.data.point.problem;
    if (this.message || this.waiting || this.wanted === null) return this.message;
    const [wanted, found] = [this.wanted, flagged].map((cases) => casesText(this.score, cases));
    if (wanted === found) return "";
    if (this.index === this.score.length - 1) return `There are only ${found} ${caseNoun(this.data)}.`;
    let cause = this.data.is_weighted
      ? "would split a row's weight, or rows with the same score"
      : "would split rows with the same score";
    if (!this.score.isWholeAfter(this.index)) cause = "is not among the thresholds in this report";
    return `Flagging exactly ${wanted} ${cause}, so ${found} are flagged.`;
  }

  setThreshold(threshold) {
    this.view.thresholds[this.view.score] = encoded(threshold);
    this.view.follows[this.view.score] = false;
    this.unreported = true;
    this.message = "";
    this.wanted = null;
    this.waiting = false;
    this.question = {};
    this.locate();
    this.update();
  }

  /** Changes a cost or the prevalence, in the browser alone. */
  assume(key, value) {
    this.view.assumptions[key] = value;
    if (key !== "prevalence") this.hasTypedCost = true;
    Object.assign(this, { unreported: true, message: "" });
    this.draw();
  }

  /** Counts every score again, if the patients are here. The thresholds stay where they are. */
  moveHorizon(horizon) {
    if (horizon === this.view.horizon) return;
    this.view.horizon = horizon;
    const { scores, view } = this.data;
    const isAsSent = this.isAtHorizon || this.awaitsHorizon;
    this.scores = scores.map((sent) =>
      isAsSent ? new Series(sent) : seriesAt(sent, horizon, view.assumptions.prevalence),
    );
    Object.assign(this, { unreported: true, message: "", wanted: null, waiting: false, question: {} });
    this.locate();
    this.draw();
  }

  moveTo(index) {
    if (this.waiting || this.score.threshold[index] !== this.threshold) this.setThreshold(this.score.threshold[index]);
  }

  /** Changes something other than the threshold. */
  change(changes) {
    Object.assign(this.view, changes);
    this.message = "";
    if (!this.waiting) this.wanted = null;
    this.locate();
    this.draw();
    this.commit();
  }

  /** Makes a score the active one, at this threshold. */
  goTo(score, threshold) {
    this.view.score = score;
    this.setThreshold(threshold);
    this.change({});
  }

  /** A later message can replace an earlier one on its way, so each repeats the question that is still open. */
  commit(cell = null) {
    clearTimeout(this.timer);
    this.timer = null;
    this.unreported = false;
    this.send?.({ serial: ++this.serial, view: this.view, request: this.question, cell });
  }

  commitSoon() {
    this.timer ??= setTimeout(() => this.commit(), KEY_REPORT_MS);
  }

  /** Leaves the old figures up, dimmed, until the server has counted on all rows. */
  request(changes = {}) {
    Object.assign(this.view, changes);
    this.waiting = true;
    this.message = "";
    this.commit();
    this.update();
  }

  /** Asks for something about the active score that only the server can count. */
  ask(question, wanted = null) {
    this.question = { score: this.view.score, ...question };
    this.wanted = wanted;
    this.request();
  }

  /** Lets the rule pick the active score's threshold, and those of the other scores that follow it. */
  applyRule(rule) {
    this.view.follows[this.view.score] = true;
    this.question = {};
    this.wanted = null;
    this.request({ rule });
  }

  /** `within` is "always" or "average". The server chooses what the rule then looks for. */
  keepWithinCapacity(within) {
    this.ask({ within_capacity: within });
  }

  pin() {
    if (!this.waiting) return this.change({ pins: [...this.view.pins, [this.view.score, encoded(this.threshold)]] });
    this.question = { score: this.view.score, ...this.question, pin: true };
    this.request();
  }

  typeThreshold(threshold) {
    if (this.score.knows(threshold)) {
      this.setThreshold(threshold);
      this.commit();
    } else if (this.send) {
      this.ask({ threshold: encoded(threshold) });
    } else {
      this.moveTo(this.score.indexAt(threshold));
      if (this.score.shortened.get(this.threshold) === threshold) return;
      const nearest = ruleText(this.score, this.threshold);
      this.say(
        `This report holds only some of the thresholds, and ${threshold} is not among them. It shows ${nearest}.`,
      );
    }
  }

  typeFlagged(count) {
    const { tp, fp } = this.score;
    // Weighted cases are shown rounded, and typing what is shown must select the same rows.
    const most = this.score.decimals ? count + 0.5 * 10 ** -this.score.decimals : count;
    const index = this.score.lastWhere((i) => tp[i] + fp[i] <= most);
    if (this.send && !this.score.isWholeAfter(index)) return this.ask({ flagged: most }, count);
    this.moveTo(index);
    this.wanted = count;
    this.update();
    this.commit();
  }

  /** Handles a key, and says whether it was one of the slider's. */
  press(key, shift) {
    const { score, index } = this;
    const up = { ArrowRight: 1, ArrowUp: 1, PageUp: 10, ArrowLeft: -1, ArrowDown: -1, PageDown: -10 }[key];
    if (key === "Home" || key === "End") {
      this.moveTo((key === "End") === score.lower ? score.length - 1 : 0);
    } else if (up) {
      let steps = up * (score.lower ? 1 : -1) * (shift ? 10 : 1);
      // From a typed value between two scores, the first step towards fewer rows lands on the nearer score.
      if (steps < 0 && this.threshold !== score.threshold[index]) steps += 1;
      const target = Math.min(Math.max(index + steps, 0), score.length - 1);
      if (this.send && score.row[target] - score.row[index] !== target - index) {
        this.ask({ row: (this.question.row ?? score.row[index]) + steps });
        return true;
      }
      this.moveTo(target);
    } else {
      return false;
    }
    this.commitSoon();
    return true;
  }
}
