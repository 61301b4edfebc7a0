// The state of the view. `data` is Python's last answer, and `view` is what the user has made of it since.
import { Exchange } from "../shared/exchange.js";
import { casesText } from "../shared/format.js";
import { figuresOf, stageTables, tablesAlong } from "./counting.js";

export const ABSTENTION = "abstention";
const IN_PYTHON = "in Python"; // a change whose table only Python can count

export class Store {
  constructor(data, send) {
    this.parts = [];
    this.exchange = new Exchange(send, data.serial, () => ({ view: this.view }));
    this.isOffline = !send;
    this.showsClass = data.opens_on_class;
    this.adopt(data);
  }

  adopt(data) {
    this.data = data;
    this.size = data.names.length;
    this.view = structuredClone(data.view);
    this.remark = data.message;
    this.moved = null; // what has changed since the answer: ABSTENTION, a class's code, "stages" or IN_PYTHON
    this.table = Float64Array.from(data.table);
    this.cuts = data.stages?.cuts;
    this.stop = 0; // of the control that has moved
    this.counters = new Map();
  }

  receive(data) {
    if (!this.exchange.accepts(data.serial)) return;
    this.adopt(data);
    this.draw();
  }

  draw() {
    this.count();
    for (const part of this.parts) part.draw?.();
    this.update();
  }

  update() {
    this.count();
    for (const part of this.parts) part.update?.();
  }

  count() {
    this.figures = figuresOf(this.table, this.size, this.view.costs, this.view.abstain_cost);
  }

  say(remark) {
    this.remark = remark;
    this.update();
  }

  cases(count) {
    return casesText(this.data, count);
  }

  /** Whether Python's intervals are those of the table in view. */
  get isAtAnswer() {
    return this.moved === null;
  }

  get isWaiting() {
    return this.moved === IN_PYTHON || (!this.isOffline && !this.data.stages && !this.knows(this.charted));
  }

  /** The control whose curve is drawn. */
  get charted() {
    return this.showsClass ? this.view.in_view : ABSTENTION;
  }

  movesOf(control) {
    return control === ABSTENTION ? this.data.abstention : this.data.weight_moves[control];
  }

  /** A control's counts hold only while the others stay where Python last saw them. */
  knows(control) {
    const isSent = Boolean(this.movesOf(control) || this.data.why_no_weights);
    return isSent && (this.moved === null || this.moved === control);
  }

  stopOf(control) {
    return this.moved === control ? this.stop : this.movesOf(control).now;
  }

  tableAt(control, stop) {
    if (!this.counters.has(control)) this.counters.set(control, tablesAlong(this.movesOf(control), this.data.table));
    return this.counters.get(control)(stop);
  }

  /** In a report, turning to another control puts the last one back. */
  chart(control) {
    if (control === this.charted) return;
    if (this.isOffline) this.adopt({ ...this.data, view: { ...this.data.view, in_view: this.view.in_view } });
    const isOtherClass = control !== ABSTENTION && control !== this.view.in_view;
    this.showsClass = control !== ABSTENTION;
    if (this.showsClass) this.view.in_view = control;
    if (isOtherClass) this.exchange.report();
    this.draw();
  }

  move(control, stop) {
    this.chart(control);
    if (!this.knows(control) || !this.movesOf(control) || stop === this.stopOf(control)) return;
    const value = this.movesOf(control).stops[stop];
    if (control === ABSTENTION) this.view.abstain_below = value;
    else this.view.weights[control] = value;
    this.stop = stop;
    this.setByHand(control, this.tableAt(control, stop));
  }

  /** A cut-off pushes those that it meets. */
  moveCutoff(place, stop) {
    if (this.moved === IN_PYTHON || stop === this.cuts[place]) return;
    const { stops, counts } = this.data.stages;
    this.cuts = this.cuts.map((cut, other) => {
      if (other === place) return stop;
      return other < place ? Math.min(cut, stop) : Math.max(cut, stop);
    });
    this.view.cutoffs = this.cuts.map((cut) => stops[cut] ?? null);
    if (!this.counters.has("stages")) this.counters.set("stages", stageTables(counts));
    this.setByHand("stages", this.counters.get("stages")(this.cuts));
  }

  setByHand(moved, table) {
    Object.assign(this, { moved, table, remark: "" });
    this.view.objective = null;
    this.exchange.moved();
    this.update();
  }

  /** Asks Python for a change that cannot be counted here. */
  change(fields) {
    Object.assign(this.view, fields);
    this.moved = IN_PYTHON;
    this.exchange.report();
    this.say("");
  }

  /** What shared/slider.js moves. */
  handle(count, index, moveTo) {
    return Object.defineProperties(
      { moveTo, release: () => this.exchange.flush(), releaseSoon: () => this.exchange.flushSoon() },
      { count: { get: count }, index: { get: index } },
    );
  }

  /** `control()` says which control, since the class in view changes. */
  handleOf(control) {
    return this.handle(
      () => this.movesOf(control())?.stops.length ?? 1,
      () => (this.movesOf(control()) ? this.stopOf(control()) : 0),
      (stop) => this.move(control(), stop),
    );
  }

  handleOfCutoff(place) {
    return this.handle(
      () => this.data.stages.stops.length + 1,
      () => this.cuts[place()],
      (stop) => this.moveCutoff(place(), stop),
    );
  }
}
