// The plot of ROC space, with the line that stands at the present false-positive rate.
import { chart, chartText } from "../shared/chart.js";
import { html, nearest, setAttributes, setText, svg } from "../shared/dom.js";
import { ZOOMS } from "./axes.js";
import { methodFigures } from "./figures.js";
import { boxAround, boxHolds } from "./labels.js";
import { seriesStyle } from "./marks.js";
import { chanceLine, gridOf, planeIn } from "./plane.js";
import { figureMarkedAt, figureNamedAt, figureTracedAt } from "./pointing.js";

const CLICK_REACH = 4;

/** The words in the lower right corner, where no useful model lies. */
function plotKey({ frame, em, isSmall, widthOf }, hasArrows) {
  const lines = isSmall
    ? ["Each dot is a model", "at its default threshold"]
    : ["Each dot is a model at its default threshold"];
  if (hasArrows && !isSmall) lines.push("Arrows start at the untreated model");
  const top = frame.bottom - (1.1 * lines.length + 0.6) * em;
  return {
    box: {
      left: frame.right - Math.max(...lines.map((line) => widthOf(line))),
      top,
      right: frame.right,
      bottom: frame.bottom,
    },
    texts: lines.map((line, place) =>
      chartText(frame.right - 7, top + 1.1 * (place + 1) * em, line, { class: "plot-key", "text-anchor": "end" }),
    ),
  };
}

/** The upright line, with a grip to drag, and a level where it meets each strong curve. */
function rateLine(store) {
  const line = svg("line", { class: "rate-line" });
  const grip = svg(
    "g",
    { class: "grip" },
    svg("rect", { x: -11, y: -9, width: 22, height: 18, rx: 9 }),
    svg("path", { d: "M-3,-4l-4,4l4,4M3,-4l4,4l-4,4" }),
  );
  const levels = Array.from({ length: 3 }, () => svg("path", { class: "level" }));
  return {
    element: svg("g", {}, levels, line, grip),
    update({ frame, x, y }) {
      const across = Math.min(Math.max(x(store.rate), frame.left), frame.right);
      setAttributes(line, { x1: across, x2: across, y1: frame.top, y2: frame.bottom });
      grip.setAttribute("transform", `translate(${across},${frame.top + 13})`);
      [store.untreated, store.chosen, store.pointed].forEach((method, place) => {
        const spot = method && { x: x(store.rate), y: y(store.sensitivity(method)) };
        if (spot && boxHolds(frame, spot))
          setAttributes(levels[place], { d: `M${frame.left},${spot.y}H${across}`, style: seriesStyle(method) });
        else levels[place].removeAttribute("d");
      });
    },
  };
}

export function spaceChart(store) {
  let plane = null;
  let figures = [];
  let pressedAt = null;
  const { surface, still, moving } = chart(store, "ROC space: each method's mean curve and default point", (x) => {
    const { rates } = store.data;
    const within = Math.min(Math.max(x, plane.frame.left), plane.frame.right);
    return nearest(rates.length, (index) => Math.abs(plane.x(rates[index]) - within));
  });
  const clipId = `space-clip-${Math.random().toString(36).slice(2)}`;
  const clip = svg("rect");
  const lines = svg("g", { "clip-path": `url(#${clipId})` });
  const names = svg("g");
  const points = svg("g");
  const cut = rateLine(store);
  const tag = html("div", { class: "pointed-name", hidden: true });
  moving.append(svg("clipPath", { id: clipId }, clip), lines, cut.element, names, points);
  surface.append(tag);
  const tabs = Object.entries(ZOOMS).map(([zoom, { tab }]) =>
    html("button", { type: "button", value: zoom, onclick: () => store.zoomTo(zoom) }, tab),
  );

  function spotOf(event) {
    const box = surface.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  function figureAt(spot) {
    const figure = figureMarkedAt(figures, spot) ?? figureNamedAt(figures, spot);
    if (figure || !boxHolds(plane.frame, spot)) return figure;
    return figureTracedAt(figures, spot);
  }

  // A press on a name chooses its method and leaves the rate alone, so it is caught before it starts a drag.
  surface.addEventListener(
    "pointerdown",
    (event) => {
      const spot = spotOf(event);
      pressedAt = { spot, method: figureAt(spot)?.method };
      if (figureNamedAt(figures, spot)) event.stopImmediatePropagation();
    },
    { capture: true },
  );
  setAttributes(surface, {
    onpointermove(event) {
      const isPointing = !store.dragging && event.pointerType !== "touch";
      store.pointAt((isPointing && figureAt(spotOf(event))?.method) || null);
    },
    onpointerleave: () => store.pointAt(null),
    onclick(event) {
      if (!pressedAt?.method || !boxHolds(boxAround(pressedAt.spot, CLICK_REACH), spotOf(event))) return;
      store.choose(store.methodWith(pressedAt.method.key) ?? store.chosen);
    },
  });

  function draw() {
    plane = planeIn(surface, store);
    const { frame, size } = plane;
    const key = plotKey(plane, store.untreated && store.methods.length > 1);
    const gripTrack = { ...frame, bottom: frame.top + 22 };
    figures = methodFigures(store, plane, [key.box, gripTrack]);
    for (const tab of tabs) setAttributes(tab, { "aria-pressed": String(ZOOMS[tab.value] === plane.zoom) });
    setAttributes(clip, { x: frame.left - 2, y: frame.top - 2, width: size + 4, height: size + 4 });
    // The more methods there are, the fainter are the curves and arrows that are not in question.
    surface.style.setProperty("--faint", Math.min(Math.max(3.5 / figures.length, 0.08), 0.6));
    still.replaceChildren(...gridOf(plane));
    lines.replaceChildren(chanceLine(plane, store.data.rates));
    names.replaceChildren(...key.texts, ...figures.map((figure) => figure.name));
    points.replaceChildren();
  }

  /** Names a method that is pointed at, if the plot had no room for its name. */
  function showTag(figure) {
    tag.hidden = !figure || Boolean(figure.nameBox);
    if (tag.hidden) return;
    const { x, y } = figure.spot;
    const side = x < surface.clientWidth / 2 ? `left: ${x + 15}px` : `right: ${surface.clientWidth - x + 15}px`;
    tag.style.cssText = `${seriesStyle(figure.method)}; top: ${y}px; ${side}`;
    setText(tag, figure.method.name);
  }

  function highlight() {
    const strong = [store.untreated, store.chosen, store.pointed];
    const strongLast = [...figures].sort((a, b) => strong.lastIndexOf(a.method) - strong.lastIndexOf(b.method));
    for (const figure of strongLast) {
      for (const layer of [figure.lines, figure.point, figure.name]) {
        layer.classList.toggle("chosen", figure.method === store.chosen);
        layer.classList.toggle("pointed", figure.method === store.pointed);
      }
      lines.append(figure.lines);
      points.append(figure.point);
    }
    showTag(figures.find((figure) => figure.method === store.pointed));
    cut.update(plane);
  }

  return {
    surface,
    element: html(
      "section",
      { class: "plot" },
      html("div", { class: "tabs", role: "group", "aria-label": "Zoom" }, tabs),
      surface,
    ),
    draw,
    highlight,
    update: () => cut.update(plane),
    /** A zoom that the rate has left follows it, but only once the move is over. */
    settle() {
      const spot = plane.spot(store.rate, store.sensitivity(store.chosen));
      if (plane.zoom === ZOOMS.points && !boxHolds(plane.frame, spot)) store.draw();
    },
  };
}
