// The two classes' scores, one above the axis and one below, split by the line to drag.
import { chart, chartLine, chartText, fitted, shortened, textMeasurer } from "../shared/chart.js";
import { html, setAttributes, setText, svg } from "../shared/dom.js";
import { casesText } from "../shared/format.js";
import { classLead, jobWords } from "../shared/job.js";

const SIDE_GAP = 10;
const MOST_LETTERS = 80; // of a name
// From the fullest to the shortest. The first that has room is used.
const CAPTIONS = [(code, words) => `${code} · ${words}`, (_, words) => words, (code) => code];

export function distributionChart(store) {
  let [width, middle, reach, bottom] = [0, 0, 0, 0];
  let [captionOf] = CAPTIONS;
  const across = (at) => SIDE_GAP + at * width;
  const { surface, still, moving } = chart(store, "Scores by class, with a line at the threshold", (x) =>
    store.score.indexNear((x - SIDE_GAP) / width),
  );
  const outcomes = { tp: jobWords(store).found, fn: "missed", fp: "false alarms", tn: "cleared" };
  const cells = Object.keys(outcomes);
  const bars = Object.fromEntries(cells.map((cell) => [cell, svg("path", { class: `bars ${cell}` })]));
  const captions = Object.fromEntries(cells.map((cell) => [cell, chartText(0, 0, "", { class: `caption ${cell}` })]));
  const shade = svg("rect", { class: "shade", y: 22 });
  const line = chartLine(0, 22, 0, 0, "cut");
  const grip = svg(
    "g",
    {},
    svg("rect", { x: -11, y: -9, width: 22, height: 18, rx: 9 }),
    svg("path", { d: "M-3,-4L-7,0L-3,4M3,-4L7,0L3,4" }),
  );
  const cut = svg("g", { class: "grip" }, line, grip);
  moving.append(shade, ...Object.values(bars), cut, ...Object.values(captions));

  const captionText = (form, cell, count) =>
    `${form(cell.toUpperCase(), outcomes[cell])}: ${casesText(store.score, count)}`;

  function draw() {
    const { score, data } = store;
    width = Math.max(60, surface.clientWidth - 2 * SIDE_GAP);
    bottom = Math.max(80, surface.clientHeight - 58);
    middle = (22 + bottom) / 2;
    reach = (bottom - 22) / 2 - 24;
    const [near, far] = [
      [across(0) + 4, "start"],
      [across(1) - 4, "end"],
    ];
    for (const cell of cells) {
      const [x, anchor] = cell.endsWith("p") === score.lower ? near : far;
      setAttributes(captions[cell], { x, y: cell === "tp" || cell === "fn" ? 39 : bottom - 7, "text-anchor": anchor });
    }
    setAttributes(line, { y2: bottom });
    setAttributes(shade, { height: bottom - 22 });
    setAttributes(grip, { transform: `translate(0,${middle})` });
    const widthOf = textMeasurer(surface, 0.88);
    const hasRoom = (form, pair, count) =>
      widthOf(pair.map((cell) => captionText(form, cell, count)).join(" ")) <= width - 12;
    const fits = (form) => hasRoom(form, ["tp", "fn"], score.positives) && hasRoom(form, ["fp", "tn"], score.negatives);
    captionOf = CAPTIONS.find(fits) ?? CAPTIONS.at(-1);
    const inWidth = (textWith) => fitted(textWith, MOST_LETTERS, width, widthOf);
    const lead = classLead(data) || "Actually";
    const heading = (name, count, y) =>
      chartText(
        across(0),
        y,
        inWidth((letters) => `${shortened(lead, letters)} ${shortened(name, letters)} (${casesText(score, count)})`),
        { class: "title strong", "text-anchor": "start" },
      );
    const remarks = [score.unit, score.axis.scale !== "linear" && `${score.axis.scale} scale`].filter(Boolean);
    const scale = remarks.length ? ` (${remarks.join(", ")})` : "";
    const title = inWidth((letters) => shortened(score.name, letters) + scale);
    still.replaceChildren(
      ...score.axis.ticks.flatMap(([at, text]) => [
        chartLine(across(at), 22, across(at), bottom, "grid"),
        chartText(across(at), bottom + 34, text, { "text-anchor": at < 0.05 ? "start" : at > 0.95 ? "end" : "middle" }),
      ]),
      chartLine(across(0), middle, across(1), middle, "base"),
      heading(data.positive, score.positives, 15),
      heading(data.negative, score.negatives, bottom + 16),
      chartText(across(0.5), bottom + 52, title, { class: "title" }),
    );
  }

  /** Bars come in the order in which they get flagged, so the exact count splits them, ties and all. */
  function split(column, flagged, other, direction) {
    const tallest = Math.max(...store.score.bars.map((bar) => bar[column]));
    const paths = { [flagged]: "", [other]: "" };
    const rounding = 1e-9 * tallest; // weighted sums differ in their last digits
    let left = store.counts[flagged];
    for (const bar of store.score.bars) {
      if (!bar[column]) continue;
      const part = Math.min(left, bar[column]);
      left -= part;
      const height = direction * Math.max(2, (bar[column] / tallest) * reach); // a lone case stays visible
      const [from, to, edge] = [across(bar[0]) + 0.5, across(bar[1]) - 0.5, middle + (height * part) / bar[column]];
      if (part > rounding) paths[flagged] += `M${from},${middle}H${to}V${edge}H${from}Z`;
      if (part < bar[column] - rounding) paths[other] += `M${from},${edge}H${to}V${middle + height}H${from}Z`;
    }
    for (const cell of [flagged, other]) bars[cell].setAttribute("d", paths[cell]);
  }

  return {
    surface,
    element: html(
      "section",
      { class: "distribution" },
      html(
        "div",
        { class: "heading" },
        "Scores by class",
        html("small", {}, "each class on its own scale; shaded is flagged"),
      ),
      surface,
    ),
    draw,
    update() {
      const x = across(store.score.at[store.index]);
      cut.setAttribute("transform", `translate(${x},0)`);
      setAttributes(shade, store.score.lower ? { x: across(0), width: x - across(0) } : { x, width: across(1) - x });
      split(2, "tp", "fn", -1);
      split(3, "fp", "tn", 1);
      for (const cell of cells) setText(captions[cell], captionText(captionOf, cell, store.counts[cell]));
    },
  };
}
