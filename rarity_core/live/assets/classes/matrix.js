// The table of true against decided classes. A right decision has a frame and bold type, as well as its colour.
import { html, setAttributes, setText } from "../shared/dom.js";
import { share } from "./counting.js";
import { painting } from "./painting.js";
import { ROOMY_UP_TO, caseText, changeText, className, percentText } from "./words.js";

export const PAINTED_FROM = 13; // classes
const SHADES = 12;
const DEEPEST = 0.55; // the shade of a cell that holds its whole class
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
  const isPainted = size >= PAINTED_FROM;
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

  const columnHeads = decisions
    .slice(0, width)
    .map((name, code) =>
      html(
        "div",
        { role: "columnheader", title: name },
        code < size ? className(store, code, isDense ? 14 : 24) : name,
      ),
    );
  const rowHeads = names.map((name, code) => {
    const words = className(store, code, isDense ? 20 : 30);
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
  grid.classList.toggle("painted", isPainted);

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
    onfocusout: (event) => event.target.removeAttribute("aria-label"),
    onfocusin(event) {
      if (!cellOf(event)) return;
      grid.querySelector('.cell[tabindex="0"]').tabIndex = -1;
      event.target.tabIndex = 0;
      point(cellOf(event));
      if (isPainted) event.target.setAttribute("aria-label", reading.textContent);
    },
  });

  const painter = isPainted ? painting(grid, cells, recalls) : null;

  /** Each column has room for its largest count, and keeps it during a drag. Painted digits can be squeezed. */
  const digits = decisions.slice(0, width).map(() => 2);
  function makeRoom() {
    const least = (count) => (isPainted ? `${Math.max(1.3, 0.4 * count)}em` : `calc(${count} * var(--digit) + 6px)`);
    const columns = digits.map((count) => `minmax(${least(count)}, 1fr)`).join(" ");
    grid.style.gridTemplateColumns = `auto ${columns} 7.5ch`;
  }

  /** Whether the cell's count has outgrown its column. */
  function fill(cell) {
    const cases = store.table[cell.place];
    if (cases === cell.cases) return false;
    const { actual, abstained } = store.figures.classes[cell.row];
    const shade = (DEEPEST * Math.ceil(SHADES * Math.sqrt(cases / (actual + abstained) || 0))) / SHADES;
    const text = isPainted && !store.data.decimals ? String(Math.round(cases)) : store.cases(cases);
    setText(cell.count, text);
    if (!isPainted && shade !== cell.shade) {
      cell.element.style.setProperty("--shade", `${100 * shade}%`);
      cell.element.classList.toggle("empty", !shade);
    }
    Object.assign(cell, { cases, shade, text });
    const isTight = text.length > digits[cell.column];
    if (isTight) digits[cell.column] = text.length;
    return isTight;
  }

  let isMeasured = false;
  function update() {
    if (cells.map(fill).includes(true)) {
      makeRoom();
      isMeasured = false;
    }
    if (!isDense) {
      const before = tableAtOne(store);
      for (const cell of cells) setText(cell.change, before ? changeText(store, cell.cases - before[cell.place]) : "");
    }
    const found = store.figures.classes.map((own) => own.recall);
    if (!isMeasured) painter?.measure();
    isMeasured = true;
    if (painter) painter.paint(found);
    else found.forEach((recall, code) => setText(recalls[code], percentText(recall)));
    read();
  }

  makeRoom();
  return {
    element: html("section", { class: "classes-table" }, html("div", { class: "scrolls" }, grid), reading),
    draw() {
      for (const cell of cells) cell.cases = null;
      isMeasured = false;
      names.forEach((_, code) => {
        const isInView = store.showsClass && code === store.view.in_view;
        for (const head of [rowHeads[code], columnHeads[code]]) head.classList.toggle("in-view", isInView);
      });
    },
    update,
  };
}
