// The course's player. It keeps the address, and draws the page that the address names.
//
// The `host` is what differs between the Learn page and the offline file. Its `mark` is "?" or "#", after which the
// address is written. It may have the student's `own` score, and the actions `tryOwn`, `download`,
// `downloadForStudents` and `switchTheme`. It can `solve` an exercise, unless it is the students' copy.
// The offline file also has a `desk` for pasted cells, with `pages` of its own and something to do `afterDraw`.
import { definition, openDefinition } from "./pages/definition.js";
import { exercisesPage } from "./pages/exercises.js";
import { overviewPage } from "./pages/overview.js";
import { sheetsPage } from "./pages/sheets.js";
import { stepPage } from "./pages/step.js";
import { summaryPage } from "./pages/summary.js";
import { Progress } from "./progress.js";
import { changed, neighboursOf, placeAt, sheetIn } from "./route.js";
import { node, patch } from "./view.js";

const PAGES = {
  overview: overviewPage,
  step: stepPage,
  exercises: exercisesPage,
  sheets: sheetsPage,
  summary: summaryPage,
};
const WRITING_PAUSE = 350; // milliseconds; browsers refuse an address that changes with every move of a drag

export class Player {
  constructor(parent, course, host) {
    this.course = course;
    this.host = host;
    this.progress = new Progress(Boolean(host.solve));
    this.drafts = {}; // by exercise: what is typed, and the hint on it
    this.stage = { width: 600, height: 400, em: 16 };
    this.path = location.pathname;
    this.writtenAt = -Infinity;
    this.root = document.createElement("div");
    parent.append(this.root);

    this.listening = new AbortController();
    const { signal } = this.listening;
    addEventListener("popstate", () => location.pathname === this.path && this.read(), { signal });
    addEventListener("keydown", (event) => this.turnPage(event), { signal });
    for (const moment of ["beforeprint", "afterprint"])
      addEventListener(moment, () => this.setPrinting(moment === "beforeprint"), { signal });
    this.root.addEventListener("click", (event) => openDefinition(this, event.target.closest("[data-term]")));
    this.sizes = new ResizeObserver(() => requestAnimationFrame(() => this.fitStage()));
    this.read();
  }

  remove() {
    clearTimeout(this.writing);
    this.listening.abort();
    this.sizes.disconnect();
    this.root.remove();
  }

  read() {
    clearTimeout(this.writing);
    if (history.state?.parked) {
      const { parked, ...others } = history.state;
      history.replaceState(others, "", this.href(parked));
    }
    const written = this.host.mark === "#" ? location.hash : location.search;
    this.arrive(Object.fromEntries(new URLSearchParams(written.slice(1))));
  }

  /** A threshold of pasted scores is one of them, so it stays out of the address. */
  /**
   * Before the dashboard opens another page. If it found an address here, it would add an empty one to the browser's
   * history, and Back would lead to the list of lessons. So the address waits in this entry's state until Back.
   */
  park() {
    clearTimeout(this.writing);
    history.replaceState({ ...history.state, parked: this.texts }, "", this.path);
  }

  href(texts) {
    const shown = texts.own && this.host.desk ? changed(texts, { threshold: null }) : texts;
    return this.host.mark + new URLSearchParams(shown);
  }

  write(texts, method = "replaceState") {
    clearTimeout(this.writing);
    if (location.pathname !== this.path) return; // the student has left for another page of the dashboard
    this.writtenAt = performance.now();
    try {
      history[method](history.state, "", this.href(texts));
    } catch {
      // A course site may show the file in a frame that has no address. The course works without one.
    }
  }

  arrive(texts) {
    this.texts = texts;
    const isHosts = Object.hasOwn(this.host.pages ?? {}, texts.page);
    this.place = isHosts ? { page: texts.page } : placeAt(this.course, texts);
    if (this.place.lesson) this.progress.visit(this.place.lesson, this.place.step);
    const sheet = sheetIn(texts);
    if (sheet) this.progress.change((saved) => (saved.sheet = sheet));
    this.draw();
  }

  /** To another page, which the browser's Back button undoes. */
  go(texts) {
    const focused = document.activeElement;
    this.write(this.texts);
    this.write(texts, "pushState");
    this.arrive(texts);
    for (let element = this.root; element; element = element.parentElement) element.scrollTop = 0;
    if (!this.root.contains(focused)) this.root.querySelector("h1").focus({ preventScroll: true });
  }

  /** A setting of this page. */
  change(changes) {
    this.texts = changed(this.texts, changes);
    clearTimeout(this.writing);
    const wait = this.writtenAt + WRITING_PAUSE - performance.now();
    if (wait > 0) this.writing = setTimeout(() => this.write(this.texts), wait);
    else this.write(this.texts);
    this.draw();
  }

  /** The arrow keys turn the pages. So do the keys that a presenter's remote control sends, in large type. */
  turnPage(event) {
    const remote = this.texts.large ? { PageUp: "back", PageDown: "next" } : {};
    const way = { ArrowLeft: "back", ArrowRight: "next", ...remote }[event.key];
    const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (!way || !this.place.lesson || isModified) return;
    if (!(event.key in remote) && event.target.closest("input, select, .handle")) return;
    if (this.root.querySelector("dialog[open]")) return;
    event.preventDefault();
    this.go(neighboursOf(this.course, this.texts)[way]);
  }

  /** The screen shows only the first sheets of a large class. All of them are drawn for the printer. */
  setPrinting(isPrinting) {
    this.isPrinting = isPrinting;
    this.paint();
  }

  paint() {
    const page = node(
      "div.page",
      { class: `${this.place.page}-page`, key: this.place.page },
      { ...PAGES, ...this.host.pages }[this.place.page](this),
    );
    this.root.className = this.texts.large ? "course large" : "course";
    patch(this.root, [page, definition(this)]);
  }

  draw() {
    this.paint();
    this.fitStage();
    this.host.afterDraw?.(this);
  }

  /** Pictures are drawn at their real size, so that their letters are as large as those around them. */
  fitStage() {
    const element = this.root.querySelector(".stage");
    if (element !== this.observed) {
      this.sizes.disconnect();
      if (element) this.sizes.observe(element);
      this.observed = element;
    }
    if (!element?.clientWidth) return;
    const em = parseFloat(getComputedStyle(element).fontSize);
    const stage = { width: element.clientWidth, height: element.clientHeight, em };
    if (Object.keys(stage).every((key) => stage[key] === this.stage[key])) return;
    this.stage = stage;
    this.paint();
  }
}
