// Building elements. Children given as strings become text nodes, so users' text can never turn into markup.

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const BEFORE_FIGURES = /\u200e?( [≥≤<>=≠·] |(?:[:,;] | \()(?=[-+−]?\d)| (?=[-+−]\d))/g;

/** Keeps a rule in its order after a right-to-left name, as `in_reading_order` in reading_order.py does. */
export const inReadingOrder = (text) => (RIGHT_TO_LEFT.test(text) ? text.replace(BEFORE_FIGURES, "\u200e$1") : text);

export function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value === false || value === undefined) node.removeAttribute(name);
    else node.setAttribute(name, value === true ? "" : value);
  }
  return node;
}

function builder(namespace) {
  return (tag, attributes = {}, ...children) => {
    const node = setAttributes(document.createElementNS(`http://www.w3.org/${namespace}`, tag), attributes);
    const present = children.flat().filter((child) => child || child === 0);
    node.append(...present.map((child) => (typeof child === "string" ? inReadingOrder(child) : child)));
    return node;
  };
}

export const html = builder("1999/xhtml");
export const svg = builder("2000/svg");
export const math = builder("1998/Math/MathML");

/** Edits the text in place where it can, since a new text node makes the browser rebuild the element's box. */
export function setText(node, words) {
  const text = inReadingOrder(words);
  if (node.textContent === text) return;
  if (text && node.firstChild) node.firstChild.data = text;
  else node.textContent = text;
}

/** Lets a mouse, pen or finger drag in `surface`. `move(x, y, box)` gets each place, and the store commits at the end. */
export function followsPointer(surface, store, move) {
  let box = null;
  const follow = (event) => box && move(event.clientX - box.left, event.clientY - box.top, box);
  setAttributes(surface, {
    onpointerdown(event) {
      if (event.button !== 0) return;
      box = surface.getBoundingClientRect();
      surface.setPointerCapture(event.pointerId);
      store.dragging = true;
      follow(event);
    },
    onpointermove: follow,
    onlostpointercapture() {
      box = null;
      store.dragging = false;
      store.commit();
    },
  });
}

/** Lets a pointer or a key move the threshold. `rowAt(x, y, box)` turns a place in `surface` into a row. */
export function draggable(surface, store, rowAt, moveTo = (row) => store.moveTo(row)) {
  followsPointer(surface, store, (x, y, box) => moveTo(rowAt(x, y, box)));
  setAttributes(surface, {
    onkeydown: (event) => store.press(event.key, event.shiftKey) && event.preventDefault(),
  });
}

/** The index below `count` with the smallest distance. NaN never wins. */
export function nearest(count, distance) {
  let best = 0;
  let least = Infinity;
  for (let index = 0; index < count; index++) {
    const gap = distance(index);
    if (gap < least) [best, least] = [index, gap];
  }
  return best;
}

/** A text box that takes a typed value on Enter or on leaving, and that updates never overwrite in mid-typing. */
export function field(attributes, take) {
  let typing = false;
  let shown = "";
  const input = html("input", {
    type: "text",
    inputmode: "decimal",
    autocomplete: "off",
    spellcheck: "false",
    ...attributes,
    oninput: () => (typing = true),
    onkeydown: (event) => event.key === "Enter" && finish(),
    onblur: finish,
  });
  function finish() {
    if (!typing) return;
    typing = false;
    take(input.value.trim());
    input.value = shown;
  }
  function show(text) {
    if (text !== shown) input.style.setProperty("--letters", String(text).length);
    shown = text;
    if (!typing && input.value !== text) input.value = text;
  }
  return { input, show };
}
