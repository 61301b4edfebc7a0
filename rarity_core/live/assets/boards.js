// Marks on the unit square, with handles to drag: the lessons' drawing board, as a Streamlit component.
import { chartLine, chartText } from "./chart.js";
import { html, setAttributes, svg } from "./dom.js";

const SIDE = 400;
const across = (x) => x * SIDE;
const down = (y) => (1 - y) * SIDE;
const pixel = ([x, y]) => `${across(x)},${down(y)}`;
const disc = (r) => `m${-r},0a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
const SHAPES = {
  circle: disc,
  ring: disc,
  diamond: (r) => `m0,${-r}l${r},${r}l${-r},${r}l${-r},${-r}z`,
  cross: (r) => `m${-r},0h${2 * r}m${-r},${-r}v${2 * r}`,
  x: (r) => `m${-r * 0.7},${-r * 0.7}l${r * 1.4},${r * 1.4}m0,${-r * 1.4}l${-r * 1.4},${r * 1.4}`,
};
const GLYPHS = { circle: "●", ring: "○", diamond: "◆", cross: "+", x: "×", box: "■", dashed: "╌", solid: "━" };
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

function drawn({ kind, points, colour, size }) {
  const trace = (point, place) => {
    if (kind === "box") return `M${pixel(point)}H${across(point[2])}V${down(point[3])}H${across(point[0])}Z`;
    return kind in SHAPES ? `M${pixel(point)}${SHAPES[kind](size)}` : (place ? "L" : "M") + pixel(point);
  };
  return svg("path", { d: points.map(trace).join(""), class: `drawn ${kind}`, style: `--ink: ${colour}` });
}

function axesOf([x, y]) {
  const ticks = [0, 0.2, 0.4, 0.6, 0.8, 1].flatMap((at) => [
    chartLine(across(at), 0, across(at), SIDE, "grid"),
    chartLine(0, down(at), SIDE, down(at), "grid"),
    chartText(across(at), SIDE + 20, String(at)),
    chartText(-18, down(at) + 5, String(at), { "text-anchor": "end" }),
  ]);
  const turned = `translate(-48,${SIDE / 2}) rotate(-90)`;
  return [
    ...ticks,
    chartText(SIDE / 2, SIDE + 42, x, { class: "title" }),
    chartText(0, 0, y, { class: "title", transform: turned }),
  ];
}

function handleOf(name, places, canvas, moved, report) {
  const node = svg(
    "g",
    { class: "grab", tabindex: 0, role: "button", "data-handle": name },
    svg("circle", { r: 26, class: "reach" }),
    svg("circle", { r: 13 }),
    chartText(0, 5, name),
  );
  let timer = null;
  const show = () =>
    setAttributes(node, {
      transform: `translate(${pixel(places[name])})`,
      "aria-label": `${name}, at ${places[name].join(" and ")}. Arrow keys move it.`,
    });
  function moveTo(place) {
    places[name] = place.map((at) => Math.round(100 * Math.min(Math.max(at, 0), 1)) / 100);
    show();
    moved();
  }
  setAttributes(node, {
    onpointerdown: (event) => node.setPointerCapture(event.pointerId),
    onpointermove(event) {
      if (!node.hasPointerCapture(event.pointerId)) return;
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(canvas.getScreenCTM().inverse());
      moveTo([x / SIDE, 1 - y / SIDE]);
    },
    onlostpointercapture: report,
    onkeydown(event) {
      if (!(event.key in NUDGES)) return;
      event.preventDefault();
      moveTo(places[name].map((at, axis) => at + 0.05 * NUDGES[event.key][axis]));
      clearTimeout(timer);
      timer = setTimeout(report, 400);
    },
  });
  return show();
}

function boardOf({ description, marks, handles, title, axes, joined }, send) {
  const viewBox = axes ? `-64 -16 ${SIDE + 82} ${SIDE + 66}` : `-4 -4 ${SIDE + 8} ${SIDE + 8}`;
  const canvas = svg("svg", {
    viewBox,
    role: Object.keys(handles).length ? "group" : "img",
    "aria-label": description,
  });
  const area = svg("path", { class: "joined" });
  const places = structuredClone(handles);
  function moved() {
    const ordered = Object.values(places).sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    if (joined) area.setAttribute("d", `M${[[0, 0], ...ordered, [1, 1], [1, 0]].map(pixel).join("L")}Z`);
  }
  moved();
  canvas.append(
    ...(axes ? axesOf(axes) : [svg("rect", { width: SIDE, height: SIDE, class: "edge" })]),
    area,
    ...marks.map(drawn),
    ...Object.keys(places).map((name) => handleOf(name, places, canvas, moved, () => send({ ...places }))),
  );
  return html("figure", {}, title && html("figcaption", {}, title), canvas);
}

const boards = new WeakMap();

export default function ({ parentElement, data, setTriggerValue }) {
  const old = boards.get(parentElement);
  if (old?.querySelector(".grab:active")) return;
  const focused = old?.contains(document.activeElement) && document.activeElement.dataset.handle;
  const named = new Map(
    data
      .flatMap(({ marks }) => marks.filter((mark) => mark.name && mark.points.length))
      .map((mark) => [mark.name, mark]),
  );
  const root = html(
    "div",
    { class: "rl" },
    html(
      "div",
      { class: data.length > 1 ? "boards many" : "boards" },
      data.map((board) => boardOf(board, (places) => setTriggerValue("places", places))),
    ),
    html(
      "div",
      { class: "icon-key" },
      [...named.values()].map(({ kind, colour, name }) =>
        html("span", {}, html("b", { style: `color: ${colour}`, "aria-hidden": "true" }, GLYPHS[kind]), ` ${name}`),
      ),
    ),
  );
  if (old) old.replaceWith(root);
  else parentElement.append(root);
  boards.set(parentElement, root);
  if (focused) root.querySelector(`[data-handle="${focused}"]`)?.focus();
}
