// What the user has pasted and chosen. It is kept for this tab alone, and never written into the address.
import { mountPanel } from "../../live/assets/panel/panel.js";
import { html } from "../../live/assets/shared/dom.js";
import { lessonScoreOf, panelOf, sweepOfStudy } from "./figures/payload.js";
import { Known } from "./reading/known.js";
import { readPasted } from "./study.js";

const KEPT_OF_THE_VIEW = ["thresholds", "pins", "assumptions", "job", "curve"];
const keyOf = (name) => `rarity-pasted-${name}:${location.pathname}`;

function recalled(name) {
  try {
    return JSON.parse(sessionStorage.getItem(keyOf(name)));
  } catch {
    return null;
  }
}

/** Says whether the browser kept it. A value of null removes it. */
function keep(name, value) {
  try {
    sessionStorage.removeItem(keyOf(name)); // so that an older one cannot come back in its place
    if (value !== null) sessionStorage.setItem(keyOf(name), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export class Desk {
  constructor(settings) {
    this.settings = settings;
    this.known = new Known(settings);
    // The panel stands beside the course, and not in it, since each has styles of its own.
    this.element = html("div", { class: "own-panel", translate: "no" });
    this.text = recalled("text") ?? "";
    this.chosen = recalled("chosen") ?? {};
    this.view = recalled("view");
    this.isKept = true;
    this.turnedAway = null; // the refusal of a paste that was too long to show
    this.lesson = recalled("lesson"); // the address of the lesson that led here
    this.read();
    addEventListener("beforeunload", (event) => this.text && !this.isKept && event.preventDefault());
  }

  read() {
    this.found = readPasted(this.text, this.chosen, this.known);
    this.figures = null;
  }

  /** Another first row is another table, for which the choices are made again. */
  setText(text) {
    const hasSameStart = text.split("\n", 1)[0] === this.text.split("\n", 1)[0];
    this.text = text;
    this.isKept = keep("text", text || null);
    if (!hasSameStart) this.chosen = {};
    this.choose({});
  }

  choose(changes) {
    this.chosen = { ...this.chosen, ...changes };
    this.view = null;
    this.turnedAway = null;
    keep("chosen", this.text ? this.chosen : null);
    keep("view", null);
    this.read();
  }

  comeFrom(lesson) {
    this.lesson = lesson;
    keep("lesson", lesson);
  }

  /** For the `panel` and for a `lesson`. Null unless the cells could be read. */
  get payloads() {
    const { study } = this.found;
    if (study && !this.figures) {
      const sweep = sweepOfStudy(study);
      this.figures = {
        panel: panelOf(study, sweep, this.known, this.settings),
        lesson: lessonScoreOf(study, sweep, this.settings),
      };
    }
    return this.figures;
  }

  showPanel(isWanted) {
    const data = isWanted ? this.payloads?.panel : undefined;
    if (data === this.shown) return;
    this.shown = data;
    this.panel?.remove();
    this.panel = data && mountPanel(this.element, data, null);
    if (!data) return;
    const { store } = this.panel;
    if (this.view) store.change(this.view);
    store.onUpdate = () => {
      this.view = Object.fromEntries(KEPT_OF_THE_VIEW.map((key) => [key, store.view[key]]));
      keep("view", this.view);
    };
  }
}
