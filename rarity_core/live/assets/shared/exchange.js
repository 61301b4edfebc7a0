// Messages to Python. Each has a serial number, so that a late answer never undoes a newer move.

const KEY_PAUSE = 350; // milliseconds, so that a run of key presses is one message

/** `state()` gives what a message holds. `send` is null in a report, where nothing is sent. */
export class Exchange {
  constructor(send, serial, state) {
    Object.assign(this, { send, state, sent: serial, answered: serial, unreported: false, timer: 0 });
  }

  /** Whether Python has yet to hear of a move, or to answer it. */
  get isAhead() {
    return Boolean(this.send) && (this.unreported || this.answered < this.sent);
  }

  moved() {
    this.unreported = true;
    clearTimeout(this.timer);
  }

  report(more = {}) {
    clearTimeout(this.timer);
    this.unreported = false;
    this.send?.({ serial: ++this.sent, ...this.state(), ...more });
  }

  /** Reports a move that has not been reported. */
  flush() {
    if (this.unreported) this.report();
  }

  flushSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), KEY_PAUSE);
  }

  /** Whether data with this serial number answer the last move. */
  accepts(serial) {
    this.answered = Math.max(this.answered, serial);
    this.sent = Math.max(this.sent, serial);
    return !this.isAhead;
  }
}
