// The page for pasted cells: the box, the choices and the table; and then the words above the panel.
import { boundsText } from "../../live/assets/panel/intervals.js";
import { decimalsOf, numberText } from "../../live/assets/shared/format.js";
import { button, heading, link, menu, viewButtons } from "../player/pages/frame.js";
import { changed, toPage, toStep } from "../player/route.js";
import { node } from "../player/view.js";
import { clipped, counted, quoted, Refusal } from "./reading/known.js";
import { checkLength } from "./reading/table.js";

const LONG_PASTE = 50_000; // characters
const ROWS_SHOWN = 8;
const COLUMNS_IN_VIEW = 6; // in a wider table the chosen ones come first
const PLACEHOLDER = "disease\tmarker\nyes\t4.2\nno\t1.3\nno\t2.8\n…";
const FULL_PRODUCT =
  "The full Rarity Lab is free, runs on your own computer, and can do more with such data. Its README says how to start it.";

const toForm = (player) => toPage(player.texts, "own");
export const showsPanel = ({ place, texts }) => place.page === "own" && texts.show === "panel";

function bar(player, ...between) {
  const home = link(player, toPage(player.texts), { class: "home" }, "‹ Start");
  return node("div.own-bar", {}, home, node("div.fields", {}, between), viewButtons(player));
}

function pasteBox(player, desk) {
  function take(text) {
    desk.setText(text);
    player.draw();
  }
  /** A browser is slow to paste many lines, and takes minutes for a million. Those are still on the clipboard. */
  function onpaste(event) {
    const [box, text] = [event.target, event.clipboardData.getData("text/plain")];
    if (text.length < LONG_PASTE) return;
    event.preventDefault();
    try {
      checkLength(text, desk.known);
      box.setRangeText(text, box.selectionStart, box.selectionEnd, "start");
      take(box.value);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      desk.turnedAway = error;
      player.draw();
    }
  }
  const example = [
    "class\tscore",
    ...player.course.fawcett.map(([score, isIll]) => `${isIll ? "yes" : "no"}\t${score}`),
  ];
  return node(
    "div.paste-box",
    {},
    node(
      "div.title-row",
      {},
      node("label", { for: "pasted" }, "Paste cells from a spreadsheet"),
      desk.text
        ? button("Clear", () => take(""), { class: "small" })
        : button("Try an example", () => take(example.join("\n")), { class: "small" }),
    ),
    // A browser may send what it spell-checks or translates to its maker.
    node("textarea", {
      id: "pasted",
      value: desk.text,
      placeholder: PLACEHOLDER,
      wrap: "off",
      spellcheck: "false",
      autocomplete: "off",
      translate: "no",
      oninput: (event) => take(event.target.value),
      onpaste,
    }),
  );
}

function preview({ table, roles }, choose) {
  if (!table) {
    const advice = [
      "Give each case one row, with its true class and its score.",
      "The classes can be any two words or numbers. Empty cells are left out.",
      "A spreadsheet copies numbers as it shows them, so show all their decimals.",
    ];
    const items = advice.map((words) => node("li", {}, words));
    return node("ul.advice", {}, items);
  }
  const { rowNumbers, hasHeadings } = table;
  const first = table.columns.length > COLUMNS_IN_VIEW ? [roles.label, roles.score] : [];
  const columns = [...new Set([...first, ...table.columns])];
  const roleOf = (column) => (column === roles.label && "Label") || (column === roles.score && "Score");
  const attributes = (column) => ({ class: roleOf(column) && "chosen" });
  const headings = columns.map((column) =>
    node("th", { scope: "col", ...attributes(column) }, node("span.tag", {}, roleOf(column)), clipped(column.name)),
  );
  const row = (_, place) => {
    const cells = columns.map((column) => node("td", attributes(column), clipped(column.cells[place])));
    return node("tr", {}, cells);
  };
  const onchange = () => choose({ hasHeadings: !hasHeadings, label: null, score: null, positive: null });
  return node(
    "div.preview",
    {},
    node(
      "div.title-row",
      {},
      node("b", {}, counted(rowNumbers.length, "row")),
      node(
        "label",
        {},
        node("input", { type: "checkbox", checked: hasHeadings, onchange }),
        " The first row holds headings",
      ),
    ),
    node(
      "div.cells",
      { tabindex: "0", role: "region", "aria-label": "The first rows", translate: "no" },
      node(
        "table",
        {},
        node("thead", {}, node("tr", {}, headings)),
        node("tbody", {}, rowNumbers.slice(0, ROWS_SHOWN).map(row)),
      ),
    ),
  );
}

function choices({ table, roles }, choose) {
  const columns = table.columns.map(({ name }) => [name, clipped(name)]);
  const classes = roles.classes.slice(0, 2).map(({ name, places }) => [name, `${clipped(name)} (${places.length})`]);
  const ways = [
    ["higher", "High is positive"],
    ["lower", "Low is positive"],
  ];
  return node(
    "div.choices",
    { translate: "no" },
    menu("Label (the truth)", columns, roles.label.name, (label) => choose({ label, positive: null })),
    roles.positive && menu("Positive class", classes, roles.positive.name, (positive) => choose({ positive })),
    menu("Score", columns, roles.score.name, (score) => choose({ score })),
    menu("Direction", ways, roles.lower ? "lower" : "higher", (way) => choose({ lower: way === "lower" })),
  );
}

function refusalBox(refusal) {
  const words = refusal && [
    node("p", { translate: "no" }, refusal.message),
    refusal.isForFullProduct && node("p.quiet", {}, FULL_PRODUCT),
  ];
  return node("div.refusal", { role: "alert", tabindex: "-1", class: refusal && "shown" }, words);
}

function lessonLink(player, desk) {
  const first = player.course.lessons.find((lesson) => lesson.takes_own);
  const address = desk.lesson ?? changed(toStep(player.texts, first, 1), { own: 1 });
  return link(player, address, { class: "button small" }, desk.lesson ? "Use in the lesson" : "Use in a lesson");
}

function form(player, desk) {
  const { found } = desk;
  function choose(changes) {
    desk.choose(changes);
    player.draw();
  }
  function explore() {
    if (found.study && !desk.turnedAway) player.go({ ...toForm(player), show: "panel" });
    else player.root.querySelector(desk.text || desk.turnedAway ? ".refusal" : "textarea").focus();
  }
  return [
    bar(player),
    node(
      "div",
      {},
      heading("Your own data"),
      node("p.quiet", {}, "Nothing leaves this page. What you paste stays in this tab until you clear or close it."),
    ),
    node("div.paste-and-preview", {}, pasteBox(player, desk), preview(found, choose)),
    found.table && choices(found, choose),
    refusalBox(desk.turnedAway ?? found.refusal),
    node(
      "div.fields",
      {},
      button("Explore thresholds", explore, { class: found.study && !desk.turnedAway && "primary" }),
      found.study && desk.lesson && lessonLink(player, desk),
      node("span", { role: "status", translate: "no" }, found.study?.gaps),
    ),
  ];
}

function abovePanel(player, desk) {
  const { study } = desk.found;
  const { scores, view, metrics } = desk.payloads.panel;
  const [{ summaries, bounds }] = scores;
  const interval = boundsText(bounds.auc, summaries.auc, decimalsOf(summaries.auc));
  const { phrase } = metrics.find(({ key }) => key === view.rule.objective);
  return [
    bar(player, link(player, toForm(player), { class: "button small" }, "Change the data"), lessonLink(player, desk)),
    node(
      "div.own-answer",
      { translate: "no" },
      heading(
        `${quoted(study.score)} has an AUC of ${numberText(summaries.auc)} (95% interval ${interval}) ` +
          `in ${counted(study.cases.length, "row")}.`,
      ),
      summaries.auc < 0.5 &&
        node(
          "p.refusal.shown",
          {},
          `That is under 0.5: here ${study.lower ? "high" : "low"} values go with ${quoted(study.positive)}. `,
          link(player, toForm(player), {}, node("u", {}, "Check the positive class and the direction.")),
        ),
      node(
        "p.quiet",
        {},
        study.gaps && `${study.gaps} `,
        `The threshold starts at the highest ${phrase}. One chosen on these rows usually does worse in new cases: `,
        "the full Rarity Lab estimates how much.",
      ),
    ),
  ];
}

export function ownPage(player) {
  const { desk } = player.host;
  return showsPanel(player) && desk.found.study ? abovePanel(player, desk) : form(player, desk);
}
