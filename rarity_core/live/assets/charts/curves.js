// The scores' curves, of the kind that live/charts/curves.py names, with their table and the outcomes beside them.
import { beside } from "../frame/plot.js";
import { html, setText } from "../shared/dom.js";
import { contingencyTable } from "../shared/table.js";
import { curvePlot } from "./curves/scenes.js";

/** A row that starts with a score's name has its colour, and a click on it chooses that score. */
function scoreTable(store) {
  const element = html("div", { class: "score-table" });
  function row([name, ...cells]) {
    const place = store.scores.findIndex((score) => score.name === name);
    const score = store.scores[place];
    const choice = score && {
      class: "choice",
      style: `--series: ${score.colour}`,
      "aria-current": score === store.score && store.scores.length > 1 && "true",
      onclick: () => score !== store.score && store.change({ score: place }),
    };
    const figures = cells.map((cell) => html("td", {}, cell));
    return html("tr", choice, html("th", { scope: "row", title: name }, name), figures);
  }
  return {
    element,
    draw() {
      const { table } = store.data.chart;
      element.hidden = !table;
      if (!table) return;
      const headings = table.columns.map((name) => html("th", { scope: "col" }, name));
      const head = html("thead", {}, html("tr", {}, headings));
      element.replaceChildren(html("table", {}, head, html("tbody", {}, table.data.map(row))));
    },
  };
}

function meaning(store) {
  const element = html("p");
  return {
    element,
    draw() {
      element.hidden = !store.data.chart.meaning;
      setText(element, store.data.chart.meaning ?? "");
    },
  };
}

export function chart(store) {
  return beside(curvePlot(store), scoreTable(store), meaning(store), contingencyTable(store));
}
