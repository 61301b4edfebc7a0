// The table of true against decided classes. A right decision has a frame and bold type, as well as its colour.
import { html, setAttributes, setText } from "../shared/dom.js";
import { share } from "./counting.js";
import { abridged, caseText, changeText, percentText } from "./words.js";

const ROOMY_UP_TO = 8; // classes; beyond, the type is small and the columns' names stand upright
const SHADES = 12;
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** The table with the weight of the class in view at 1, which the changes are counted from. Null if there are none. */
export function tableAtOne(store) {
  const code = store.view.in_view;
  const moves = store.showsClass && store.knows(code) && store.movesOf(code);
  return moves && store.view.weights[code] !== 1 ? store.tableAt(code, moves.stops.indexOf(1)) : null;
}

export function matrix(store) {
  const { names, stages, lists_rows } = store.data;
  const { size } = store;
  const isDense = size > ROOMY_UP_TO;
  const width = stages ? size : size + 1;
  const decisions = [...names, "no decision"];
  const noun = stages ? "stage" : "class";
  let pointed = null;

  const cells = names.flatMap((_, row) =>
    decisions.slice(0, width).map((_, column) => {
      const [count, change] = [html("b", { "data-cell": `${row}-${column}` }), isDense ? null : html("small")];
      const kind = column === row ? "tp" : column === size ? "tn" : "fn";
      const element = html("div", { role: "gridcell", class: `cell ${kind}`, tabindex: -1 }, count, change);
      return { row, column, place: row * (size + 1) + column, element, count, change };
    }),
  );
  const byElement = new Map(cells.map((cell) => [cell.element, cell]));
  const cellOf = (event) => byElement.get(event.target.closest(".cell"));
  cells[0].element.tabIndex = 0;

  const numbered = (code, most) => `${isDense && code < size ? `${code + 1} ` : ""}${abridged(decisions[code], most)}`;
  const columnHeads = decisions
    .slice(0, width)
    .map((name, code) => html("div", { role: "columnheader", title: name }, numbered(code, isDense ? 14 : 24)));
  const rowHeads = names.map((name, code) => {
    const words = numbered(code, isDense ? 22 : 30);
    const button = html("button", { type: "button", tabindex: -1, onclick: () => store.chart(code) }, words);
    return html("div", { role: "rowheader", title: name }, stages ? words : button);
  });
  const recalls = names.map(() => html("div", { role: "gridcell", class: "margin" }));
  const recallHead = html("div", { role: "columnheader", class: "margin" }, stages ? "recall" : "recall, if decided");
  const line = (...parts) => html("div", { role: "row" }, ...parts);
  const grid = html(
    "div",
    { role: "grid", "aria-label": `True against decided ${noun}`, class: `matrix ${isDense ? "dense" : "roomy"}` },
    line(
      html("div", { role: "columnheader", class: "corner" }, html("span", {}, "Decided →"), html("span", {}, "True ↓")),
      columnHeads,
      recallHead,
    ),
    names.map((_, row) =>
      line(
        rowHeads[row],
        cells.slice(row * width, (row + 1) * width).map((cell) => cell.element),
        recalls[row],
      ),
    ),
  );
  const reading = html("p", { class: "reading quiet" });
  grid.classList.toggle("lists", lists_rows);

  function list(cell) {
    if (cell && lists_rows) store.exchange.report({ cell: [cell.row, cell.column] });
  }

  function point(cell) {
    for (const [each, isOn] of [
      [pointed, false],
      [cell, true],
    ])
      if (each) for (const head of [rowHeads[each.row], columnHeads[each.column]]) head.classList.toggle("lit", isOn);
    pointed = cell;
    read();
  }

  function read() {
    const hint = `Shading is the share of the true ${noun}; framed cells are right.`;
    if (!pointed) return setText(reading, lists_rows ? `${hint} Click a cell for its rows.` : hint);
    const { row, column, place } = pointed;
    const { actual, abstained } = store.figures.classes[row];
    const part = percentText(share(store.table[place], actual + abstained));
    const fate = column === size ? "no decision" : `decided as ${names[column]}`;
    setText(reading, `${caseText(store, store.table[place])} of ${names[row]} (${part}): ${fate}.`);
  }

  function press(event) {
    const cell = cellOf(event);
    const step = ARROWS[event.key];
    if (!cell || !(step || ["Enter", " "].includes(event.key))) return;
    event.preventDefault();
    if (!step) return list(cell);
    const next = cells.find(({ row, column }) => row === cell.row + step[0] && column === cell.column + step[1]);
    next?.element.focus();
  }

  setAttributes(grid, {
    onclick: (event) => list(cellOf(event)),
    onkeydown: press,
    onpointerover: (event) => point(cellOf(event)),
    onpointerleave: () => point(null),
    onfocusin(event) {
      if (!cellOf(event)) return;
      grid.querySelector('.cell[tabindex="0"]').tabIndex = -1;
      event.target.tabIndex = 0;
      point(cellOf(event));
    },
  });

  /** Each column has room for its largest count, and keeps it during a drag. */
  const digits = decisions.slice(0, width).map(() => 2);
  function makeRoom() {
    const columns = digits.map((count) => `minmax(calc(${count}ch + ${isDense ? 3 : 16}px), 1fr)`).join(" ");
    grid.style.gridTemplateColumns = `auto ${columns} 7.5ch`;
  }

  function update() {
    const { table, figures } = store;
    const before = isDense ? null : tableAtOne(store);
    let isTight = false;
    for (const cell of cells) {
      const cases = table[cell.place];
      const { actual, abstained } = figures.classes[cell.row];
      if (cell.change) setText(cell.change, before ? changeText(store, cases - before[cell.place]) : "");
      if (cases === cell.cases) continue;
      cell.cases = cases;
      const text = store.cases(cases);
      setText(cell.count, text);
      if (text.length > digits[cell.column]) [digits[cell.column], isTight] = [text.length, true];
      const shade = cases ? Math.ceil(SHADES * Math.sqrt(cases / (actual + abstained))) : 0;
      if (shade === cell.shade) continue;
      cell.shade = shade;
      cell.element.style.setProperty("--shade", `${(55 * shade) / SHADES}%`);
      cell.element.classList.toggle("empty", !shade);
    }
    if (isTight) makeRoom();
    figures.classes.forEach((own, code) => setText(recalls[code], percentText(own.recall)));
    read();
  }

  makeRoom();
  return {
    element: html("section", { class: "classes-table" }, html("div", { class: "scrolls" }, grid), reading),
    draw() {
      for (const cell of cells) cell.cases = null;
      names.forEach((_, code) => {
        const isInView = store.showsClass && code === store.view.in_view;
        for (const head of [rowHeads[code], columnHeads[code]]) head.classList.toggle("in-view", isInView);
      });
    },
    update,
  };
}
