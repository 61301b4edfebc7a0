// Fills figures into the lessons' sentences. docs/teachers.md describes the notation.
import { node } from "./view.js";

const FIGURE = /\{(\w+)(?::([^}]+))?\}/g;
const MARKUP = /\*\*(.+?)\*\*|\[([^\]]+)\]\((\w+)\)/g;

const formats = {}; // making one is slow, and a class's sheets have many thousands of figures

function digits(value, least, most = least) {
  const options = { minimumFractionDigits: least, maximumFractionDigits: most };
  const text = (formats[`${least} ${most}`] ??= new Intl.NumberFormat("en-US", options)).format(Math.abs(value));
  return value < 0 && /[1-9]/.test(text) ? `−${text}` : text;
}

/** In whole percent, with more digits where that would pass a rare event off as 0% or 100%. */
export function percent(share) {
  const gap = Math.min(share, 1 - share);
  const decimals = gap < 1e-12 || gap >= 0.0995 ? 0 : -1 - Math.floor(Math.log10(gap) + 1e-9);
  return `${digits(100 * share, 0, Math.min(Math.max(decimals, 0), 6))}%`;
}

const listed = (texts) => (texts.length > 1 ? `${texts.slice(0, -1).join(", ")} and ${texts.at(-1)}` : texts.join(""));

export function figureText(value, format = "") {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return listed(value.map((each) => figureText(each, format)));
  if (!Number.isFinite(value)) return "–";
  if (format === "%") return percent(value);
  if (format.includes("/")) return `${figureText(value)} ${format.split("/")[value === 1 ? 0 : 1]}`;
  if (!format) return digits(value, 0, Math.abs(value) < 1000 ? 4 : 0);
  const text = digits(value, Number(format.at(-1)));
  return format.startsWith("+") && !text.startsWith("−") ? `+${text}` : text;
}

export function fill(text, values = {}) {
  return text.replace(FIGURE, (whole, name, format) => (name in values ? figureText(values[name], format) : whole));
}

/** Not a real button, which could not wrap with its sentence. The player listens for a click on it. */
function termButton(words, term) {
  function onkeydown(event) {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    event.target.click();
  }
  return node(
    "span.term",
    { role: "button", tabindex: "0", "data-term": term, "aria-haspopup": "dialog", onkeydown },
    words,
  );
}

/** One line, with its bold words and its terms. Figures go in last, so that a user's text is never read as markup. */
export function line(text, values) {
  const parts = [];
  let end = 0;
  for (const found of text.matchAll(MARKUP)) {
    const [whole, bold, words, term] = found;
    parts.push(fill(text.slice(end, found.index), values));
    if (bold) parts.push(node("b", {}, fill(bold, values)));
    else parts.push(termButton(words, term));
    end = found.index + whole.length;
  }
  return [...parts, fill(text.slice(end), values)];
}

/** An empty line ends a paragraph, and lines that start with a hyphen make a list. */
export function paragraphs(text, values) {
  return text.split("\n\n").map((block) => {
    if (!block.startsWith("- ")) return node("p", {}, line(block, values));
    const items = block.split("\n").map((item) => node("li", {}, line(item.slice(2), values)));
    return node("ul", {}, items);
  });
}
