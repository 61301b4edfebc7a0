// The curve of the control in hand: accuracy against coverage, or one class against the rest.
import { chartLine, chartText } from "../shared/chart.js";
import { html, nearest, setAttributes, setText, svg } from "../shared/dom.js";
import { moves } from "../shared/slider.js";
import { figuresOf } from "./counting.js";
import { tableAtOne } from "./matrix.js";
import { ABSTENTION } from "./store.js";
import { caseText, className, percentText } from "./words.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [54, 14, 10, 40];
const MOST_PAYERS = 4;

function pointOf(figures, control) {
  if (control === ABSTENTION) return [figures.totals.coverage, figures.totals.accuracy];
  return [1 - figures.classes[control].specificity, figures.classes[control].recall];
}

/** Who gains and who pays, beside a weight of 1. A weight can only trade its own class against the others. */
function tradeText(store) {
  const { names } = store.data;
  const code = store.view.in_view;
  const before = tableAtOne(store);
  if (!before) return store.knows(code) && store.movesOf(code) ? "Drag the point to see which classes pay for it." : "";
  const changes = names.map((_, each) => Math.abs(store.figures.classes[each].right - before[each * (store.size + 2)]));
  const others = names.map((_, each) => each).filter((each) => each !== code && changes[each] > 1e-9);
  others.sort((a, b) => changes[b] - changes[a]);
  const listed = others
    .slice(0, MOST_PAYERS)
    .map((each) => `${className(store, each, 24)} (${store.cases(changes[each])})`);
  if (others.length > MOST_PAYERS) {
    const rest = others.slice(MOST_PAYERS).reduce((total, each) => total + changes[each], 0);
    listed.push(`the rest (${store.cases(rest)})`);
  }
  const [own, theirs] = store.view.weights[code] > 1 ? ["gains", "lose"] : ["loses", "gain"];
  const right = `${changes[code] > 1e-9 ? store.cases(changes[code]) : "no"} right ${changes[code] === 1 ? "decision" : "decisions"}`;
  const paid = listed.length ? `Others ${theirs}: ${listed.join(", ")}.` : `No other class ${theirs}s any.`;
  return `Compared with a weight of 1, ${className(store, code, 24)} ${own} ${right}. ${paid}`;
}

function coverageText(store) {
  const { right, decided, abstained, totals } = store.figures;
  if (!abstained) return "Drag the point to leave the least confident cases undecided.";
  if (!decided) return "No case is decided.";
  const left = `No decision for ${caseText(store, abstained)}.`;
  return `${left} Of the ${store.cases(decided)} decided, ${store.cases(right)} (${percentText(totals.accuracy)}) are right.`;
}

export function curveChart(store) {
  const [still, handle] = [svg("g"), svg("g", { class: "handle" })];
  handle.append(svg("circle", { class: "halo", r: 15 }), svg("circle", { r: 8 }));
  const canvas = svg("svg", { role: "img" }, still, handle);
  const surface = html("div", { class: "surface", tabindex: -1 }, canvas);
  const tab = (control) => html("button", { type: "button", onclick: () => store.chart(control()) });
  const tabs = [tab(() => ABSTENTION), tab(() => store.view.in_view)];
  const story = html("p", { class: "story" });
  let [width, height, floor, points] = [0, 0, 0, []];
  const across = (x) => LEFT + x * width;
  const up = (y) => TOP + (1 - (y - floor) / (1 - floor)) * height;
  const path = (list) => {
    const defined = list.filter(([x, y]) => !Number.isNaN(x + y));
    return defined.map(([x, y], place) => `${place ? "L" : "M"}${across(x).toFixed(1)},${up(y).toFixed(1)}`).join("");
  };

  // Of stops with the same point, the one nearest to the present stop is taken, so that a click changes little.
  const control = store.handleOf(() => store.charted);
  moves(surface, control, (x, y) => {
    const now = control.index;
    return nearest(points.length, (stop) => {
      const rise = store.showsClass ? up(points[stop][1]) - y : 0;
      return Math.hypot(across(points[stop][0]) - x, rise) + 1e-6 * Math.abs(stop - now);
    });
  });

  function axes(xTitle, yTitle) {
    const ticks = [0, 0.2, 0.4, 0.6, 0.8, 1];
    const turned = { class: "title", transform: `translate(12,${TOP + height / 2}) rotate(-90)` };
    return [
      ...ticks.flatMap((tick) => {
        const y = floor + tick * (1 - floor);
        return [
          chartLine(across(tick), TOP, across(tick), TOP + height, tick ? "grid" : "base"),
          chartLine(LEFT, up(y), across(1), up(y), tick ? "grid" : "base"),
          chartText(across(tick), TOP + height + 16, percentText(tick)),
          chartText(LEFT - 5, up(y) + 4, percentText(y), { "text-anchor": "end" }),
        ];
      }),
      chartText(across(0.5), TOP + height + 34, xTitle, { class: "title" }),
      chartText(0, 0, yTitle, turned),
    ];
  }

  function key(line, kind, words) {
    const y = TOP + height - 10 - 17 * line;
    return [
      svg("path", { class: kind, d: `M${across(1) - 26},${y - 4}h20` }),
      chartText(across(1) - 31, y, words, { class: "remarked", "text-anchor": "end" }),
    ];
  }

  function classLayers(code) {
    const own = store.data.curves[code];
    const area = store.data.of_classes[code].auc;
    return [
      ...axes("False-positive rate", "Recall"),
      chartLine(across(0), up(0), across(1), up(1), "guess"),
      ...(own ? [svg("path", { class: "trace alone", d: path(own) })] : []),
      ...(own ? key(0, "trace alone", `its score alone, AUC ${area.value}`) : []),
      ...(points.length ? key(1, "trace active", "the decision, by its weight") : []),
    ];
  }

  function draw() {
    const { charted, showsClass } = store;
    const name = store.data.names[store.view.in_view];
    width = Math.max(60, surface.clientWidth - LEFT - RIGHT);
    height = Math.max(60, surface.clientHeight - TOP - BOTTOM);
    const stops = store.movesOf(charted)?.stops ?? [];
    points = stops.map((_, stop) => pointOf(figuresOf(store.tableAt(charted, stop), store.size), charted));
    const lowest = Math.min(...points.map(([, y]) => y).filter(Number.isFinite));
    floor = showsClass ? 0 : ([0.95, 0.9, 0.75, 0.5].find((each) => each <= lowest) ?? 0);
    const layers = showsClass ? classLayers(charted) : axes("Coverage: cases decided", "Accuracy among them");
    still.replaceChildren(...layers, svg("path", { class: "trace active", d: path(points) }));
    setAttributes(canvas, { "aria-label": showsClass ? `ROC curve of ${name}` : "Accuracy against coverage" });
    ["Accuracy and coverage", `ROC of ${className(store, store.view.in_view, 18)}`].forEach((words, place) => {
      setText(tabs[place], words);
      tabs[place].setAttribute("aria-pressed", String(showsClass === Boolean(place)));
    });
  }

  return {
    surface,
    element: html("section", { class: "classes-curve" }, html("div", { class: "tabs" }, tabs), surface, story),
    draw,
    update() {
      const [x, y] = pointOf(store.figures, store.charted);
      const isDefined = !Number.isNaN(x + y);
      setAttributes(handle, {
        visibility: isDefined ? "visible" : "hidden",
        transform: isDefined && `translate(${across(x)},${up(Math.max(y, floor))})`,
      });
      setText(story, store.showsClass ? tradeText(store) : coverageText(store));
    },
  };
}
