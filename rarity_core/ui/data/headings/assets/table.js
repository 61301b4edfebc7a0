// The first rows of the user's table, under headings that set the roles. A question stands beside its column.
import { html } from "../../../../live/assets/shared/dom.js";
import { finder } from "./finder.js";
import { roleMenu } from "./menu.js";
import { picture } from "./picture.js";

function roleButton(column, menu) {
  const words = html("bdi", {}, column.role);
  if (!column.choices.length) return html("div", { class: "role" }, words);
  const attributes = {
    type: "button",
    class: "role",
    "aria-label": `Role of ${column.name}: ${column.role}`,
    "aria-haspopup": "menu",
    "aria-expanded": "false",
    onclick: () => menu.toggle(column),
    onkeydown(event) {
      if (event.key !== "ArrowDown") return;
      event.preventDefault();
      menu.toggle(column);
    },
  };
  return html("button", attributes, words);
}

function heading(column, menu) {
  return html(
    "th",
    { scope: "col", class: column.kind, "data-column": column.name, "data-asked": column.cards.length > 0 },
    html("bdi", { class: "name", title: column.name }, column.name),
    column.role && roleButton(column, menu),
    picture(column.picture),
    column.remark && html("div", { class: "remark", title: column.remark }, column.remark),
  );
}

function cardsBeside(column, rows, choose) {
  const card = ({ text, isQuestion, choices }) =>
    html(
      "div",
      { class: "card", role: "group", tabindex: -1, "aria-label": `About ${column.name}` },
      html("p", {}, isQuestion && html("b", {}, "Question. "), text),
      choices.map((each) => html("button", { type: "button", onclick: () => choose(text, each.text) }, each.text)),
    );
  return html("td", { class: "cards", rowspan: rows + 2 }, html("div", {}, column.cards.map(card)));
}

/** The headings are in the body, since a question's cell reaches from them down to the last row. */
function grid({ rows, columns }, menu, choose) {
  const headings = columns.flatMap((column) => [
    heading(column, menu),
    column.cards.length > 0 && cardsBeside(column, rows.length, choose),
  ]);
  const cell = ({ kind, cells }, place) => {
    const text = cells[place];
    return html("td", { class: kind, title: text.length > 16 && text }, html("bdi", {}, text));
  };
  const row = (number, place) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, number),
      columns.map((column) => cell(column, place)),
    );
  const first = html("tr", { class: "headings" }, html("th", { scope: "col", class: "corner" }, "Row"), headings);
  const rest = html("tr", { class: "rest", "aria-hidden": "true" }); // it takes up the height that a question needs
  return html("table", {}, html("tbody", {}, first, rows.map(row), rest));
}

/** `send` gets every move that Python has not yet answered, so that a quick second one cannot displace the first. */
export function mount(parent, send) {
  let serial = 0;
  let waiting = [];
  let drawn = "";
  let order = "";
  const frame = html("div", { class: "frame", role: "region", "aria-label": "The first rows", tabindex: 0 });
  const headingOf = (name) => [...frame.querySelectorAll("[data-column]")].find((th) => th.dataset.column === name);
  const buttonOf = (name) => headingOf(name)?.querySelector("button");
  const choose = (about, choice) => move({ about, choice });
  const menu = roleMenu(buttonOf, choose);
  const search = finder(move);
  const root = html("div", { class: "rl-table" }, search.node, frame, menu.node);
  parent.append(root);

  function move(what) {
    waiting.push({ ...what, serial: ++serial });
    root.setAttribute("aria-busy", "true");
    send([...waiting]);
  }

  /** A new order of columns starts at the left, or on a narrow screen at the first question. */
  function scrollToStart() {
    const cards = frame.querySelector(".cards");
    frame.scrollLeft = cards ? cards.offsetLeft + cards.offsetWidth - frame.clientWidth : 0;
  }

  function draw(data) {
    const focused = frame.contains(document.activeElement) && document.activeElement;
    const name = focused && focused.closest("[data-column]")?.dataset.column;
    frame.replaceChildren(grid(data, menu, choose));
    const newOrder = JSON.stringify(data.columns.map((column) => [column.name, column.cards.length]));
    if (newOrder !== order) scrollToStart();
    order = newOrder;
    if (focused && focused !== frame)
      (buttonOf(name) ?? frame.querySelector(".card") ?? frame).focus({ preventScroll: true });
    menu.follow(data.columns);
  }

  function receive(data) {
    serial = Math.max(serial, data.serial);
    waiting = waiting.filter((each) => each.serial > data.serial);
    root.setAttribute("aria-busy", String(waiting.length > 0));
    search.show(data);
    const content = JSON.stringify([data.rows, data.columns]);
    if (content !== drawn) draw(data);
    drawn = content;
  }

  function remove() {
    menu.remove();
    root.remove();
  }
  return { receive, remove };
}
