// Measures the text on a page, through shadow roots and SVG. See layout.py.
(() => {
  const SLACK = 1.5; // pixels
  const INK = 0.62; // the share of a line's box that its letters surely fill
  const CONTROLS = `a[href], button, input, select, textarea, summary,
    [role=slider], [role=tab], [role=radio], [role=checkbox], [role=switch], [role=combobox], [role=button]`;
  const ICON = "[data-testid=stIconMaterial]";
  const FLOATING = "dialog, [popover], [role=dialog], [role=tooltip], [role=listbox], [role=menu], .hoverlayer";

  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host ?? null;
  const isShown = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const quoted = (text) => `"${text.length > 40 ? `${text.slice(0, 39)}…` : text}"`;
  const widthOf = (box) => box.right - box.left;
  const heightOf = (box) => box.bottom - box.top;
  const common = (a, b) => ({
    left: Math.max(a.left, b.left),
    right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top),
    bottom: Math.min(a.bottom, b.bottom),
  });
  const isReal = (box) => widthOf(box) > SLACK && heightOf(box) > SLACK;
  const isWider = (box, frame) => box.left < frame.left - SLACK || box.right > frame.right + SLACK;
  const isTaller = (box, frame) => box.top < frame.top - SLACK || box.bottom > frame.bottom + SLACK;

  function* nodesUnder(node) {
    for (const child of (node.shadowRoot ?? node).childNodes) {
      yield child;
      yield* nodesUnder(child);
    }
  }

  function lineage(element) {
    const elements = [];
    for (let next = element; next; next = parentOf(next)) elements.push(next);
    return elements;
  }

  /** A line's box without the space above and below its letters. */
  function inkOf({ left, right, top, bottom }, isUpright) {
    const margin = ((1 - INK) / 2) * (isUpright ? bottom - top : right - left);
    if (isUpright) return { left, right, top: top + margin, bottom: bottom - margin };
    return { left: left + margin, right: right - margin, top, bottom };
  }

  /** What the boxes around `element` leave of `box`, and whether they cut it with no way to read the rest. */
  function clipped(box, element) {
    let isCut = false;
    const isToldInFull = Boolean(element.closest("[title]"));
    for (const around of lineage(element)) {
      if (around === document.body) break;
      const style = getComputedStyle(around);
      const hasFrame = around.matches("svg") || !["inline", "contents"].includes(style.display);
      const isContained = /strict|content|paint/.test(style.contain);
      if (hasFrame && (isContained || style.overflow !== "visible")) {
        const frame = around.getBoundingClientRect();
        if (!isReal(frame)) return { box: frame, isCut: false }; // for screen readers alone, or folded away
        const hides = (overflow) => overflow !== "auto" && overflow !== "scroll";
        const isShortened = isToldInFull && (style.textOverflow === "ellipsis" || style.webkitLineClamp !== "none");
        const loses =
          (hides(style.overflowX) && isWider(box, frame)) || (hides(style.overflowY) && isTaller(box, frame));
        isCut ||= loses && !isShortened;
        box = common(box, frame);
        if (!isReal(box)) return { box, isCut };
      }
      if (style.position === "fixed") break;
    }
    return { box, isCut };
  }

  /** Each line of text that is drawn. `layer` is the dialog or bar that it floats in, over the page. */
  function linesUnder(root) {
    const lines = [];
    const range = document.createRange();
    for (const node of nodesUnder(root)) {
      if (node.nodeType !== Node.TEXT_NODE || !node.data.trim()) continue;
      const around = lineage(parentOf(node));
      const element = around.find((one) => getComputedStyle(one).display !== "contents");
      if (!isShown(element) || (element.matches("details:not([open])") && node.parentNode === element)) continue;
      const turn = element.getScreenCTM?.() ?? { a: 1, b: 0 };
      const isUpright = Math.abs(turn.b) < 0.01;
      const isSlanted = !isUpright && Math.abs(turn.a) > 0.01;
      const layer = around.find((one) => one.matches(FLOATING) || /fixed|sticky/.test(getComputedStyle(one).position));
      range.selectNodeContents(node);
      for (const rectangle of range.getClientRects()) {
        const whole = inkOf(rectangle, isUpright);
        if (!isReal(whole)) continue;
        lines.push({ node, element, layer, isSlanted, text: node.data.trim(), ...clipped(whole, element) });
      }
    }
    return lines;
  }

  function* overlaps(lines) {
    // The box of slanted text is mostly empty.
    const drawn = lines.filter((line) => isReal(line.box) && !line.isSlanted).sort((a, b) => a.box.top - b.box.top);
    for (const [index, one] of drawn.entries()) {
      for (const other of drawn.slice(index + 1)) {
        if (other.box.top >= one.box.bottom) break;
        if (one.node !== other.node && one.layer === other.layer && isReal(common(one.box, other.box)))
          yield `${quoted(one.text)} overlaps ${quoted(other.text)}`;
      }
    }
  }

  function* losses(lines) {
    const page = { left: -scrollX, right: document.documentElement.clientWidth - scrollX };
    for (const { text, box, isCut, element } of lines) {
      if (isCut) yield `${quoted(text)} is clipped`;
      if (!isReal(box)) continue;
      if (isWider(box, page)) yield `${quoted(text)} leaves the window`;
      if (element.matches(ICON)) continue; // its box has blank sides, which Streamlit lets hang over a button's edge
      const cell = element.closest("td, th, button");
      if (cell && isWider(box, cell.getBoundingClientRect())) yield `${quoted(text)} spills out of its box`;
    }
  }

  /** A box that hides a digit shows another number. */
  function* hiddenDigits(root) {
    for (const box of nodesUnder(root)) {
      if (!box.matches?.("input") || !/^[-+\d.,]+$/.test(box.value) || !isShown(box)) continue;
      const isShortened = getComputedStyle(box).textOverflow === "ellipsis";
      if (["text", "number"].includes(box.type) && !isShortened && box.scrollWidth > box.clientWidth + SLACK)
        yield `${quoted(box.value)} is clipped`;
    }
  }

  /** A table may scroll in its own box, but the page may not. */
  function* sidewaysScrolling() {
    for (const element of [document.documentElement, ...document.querySelectorAll("[data-testid=stMain]")]) {
      const excess = element.scrollWidth - element.clientWidth;
      if (excess > SLACK) yield `the page scrolls sideways by ${excess} px`;
    }
  }

  function faults(root) {
    const lines = linesUnder(root);
    return [...new Set([...sidewaysScrolling(), ...overlaps(lines), ...losses(lines), ...hiddenDigits(root)])];
  }

  function firstScreen(root) {
    const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    const isOnScreen = (box, element) => isReal(common(clipped(box, element).box, screen));
    const range = document.createRange();
    let words = 0;
    for (const [node, element] of new Map(linesUnder(root).map((line) => [line.node, line.element]))) {
      for (const word of node.data.matchAll(/\S*\p{L}\S*/gu)) {
        range.setStart(node, word.index);
        range.setEnd(node, word.index + word[0].length);
        if (isOnScreen(range.getBoundingClientRect(), element)) words++;
      }
    }
    // A tick box that is drawn by its label counts as that label.
    const controls = [...nodesUnder(root)]
      .filter((node) => node.matches?.(CONTROLS))
      .map((control) => (control.matches("[type=checkbox], [type=radio]") && control.closest("label")) || control)
      .filter((control) => isShown(control) && isOnScreen(control.getBoundingClientRect(), control));
    return { controls: new Set(controls).size, words };
  }

  return { faults, firstScreen };
})();
