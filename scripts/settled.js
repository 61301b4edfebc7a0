// Runs before a page's own scripts, and watches what the page still waits for. See `settle` in browser.py.
(() => {
  // The numbers of fields in Streamlit's BackMsg and ForwardMsg, and of a way in which a run ends.
  const RERUN_SCRIPT = 11;
  const NEW_SESSION = 4;
  const SCRIPT_FINISHED = 6;
  const FINISHED_EARLY_FOR_RERUN = 2;
  // A widget reports on a timer that is no longer than this. Longer timers repeat, or hide a message.
  const LONGEST_DELAY_MS = 350;
  const CALM_FRAMES = 3;
  const POLL_MS = 20;

  let run = "finished";
  const pending = new Set();

  /** The fields of a protocol buffer, by number. Streamlit's have only whole numbers and runs of bytes. */
  function fieldsOf(data) {
    const bytes = new Uint8Array(data);
    const fields = new Map();
    let place = 0;
    function number() {
      let value = 0;
      for (let scale = 1; ; scale *= 128) {
        const byte = bytes[place++];
        value += (byte & 127) * scale;
        if (!(byte & 128)) return value;
      }
    }
    while (place < bytes.length) {
      const tag = number();
      const value = number();
      fields.set(tag >> 3, value);
      if (tag & 7) place += value;
    }
    return fields;
  }

  function receive({ data }) {
    const fields = fieldsOf(data);
    if (fields.has(NEW_SESSION)) run = "started";
    const hasEnded = fields.has(SCRIPT_FINISHED) && fields.get(SCRIPT_FINISHED) !== FINISHED_EARLY_FOR_RERUN;
    if (hasEnded && run === "started") run = "finished"; // a run that began before the last request is no answer to it
  }

  window.WebSocket = class extends WebSocket {
    constructor(...options) {
      super(...options);
      this.addEventListener("message", receive);
    }

    send(data) {
      if (fieldsOf(data).has(RERUN_SCRIPT)) run = "asked";
      super.send(data);
    }
  };

  window.XMLHttpRequest = class extends XMLHttpRequest {
    send(body) {
      pending.add(this);
      this.addEventListener("loadend", () => pending.delete(this));
      super.send(body);
    }
  };

  const { setTimeout: startTimer, clearTimeout: stopTimer } = window;
  window.setTimeout = (act, delay = 0, ...values) => {
    const timer = startTimer(() => {
      pending.delete(timer);
      act(...values);
    }, delay);
    if (delay <= LONGEST_DELAY_MS) pending.add(timer);
    return timer;
  };
  window.clearTimeout = (timer) => {
    pending.delete(timer);
    stopTimer(timer);
  };

  const isAnswered = () =>
    run === "finished" &&
    document.querySelector("[data-test-connection-state=CONNECTED][data-test-script-state=notRunning]");
  const isDrawn = () =>
    ![...document.querySelectorAll(".stSkeleton, [data-testid=stSkeleton], .stPlotlyChart:not(:has(.main-svg))")].some(
      (part) => part.checkVisibility(),
    );

  /** One step leads to the next through React, which takes a frame, so the page must stay calm for a few. */
  window.settled = async () => {
    for (let calm = 0; calm < CALM_FRAMES;) {
      await new Promise((resume) => (calm ? requestAnimationFrame(resume) : startTimer(resume, POLL_MS)));
      calm = pending.size === 0 && isAnswered() && isDrawn() ? calm + 1 : 0;
    }
    return true;
  };
})();
