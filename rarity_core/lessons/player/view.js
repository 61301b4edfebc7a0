// Pages are described as plain objects, and `patch` makes the document match. So an element lives on while it is
// dragged or typed in, and a mark that moves can glide. Strings become text nodes, and never markup.

const SVG = "http://www.w3.org/2000/svg";
const described = new WeakMap();

/** `tag` may carry classes, as in "p.quiet". An element whose `key` has changed is replaced, and not reused. */
export function node(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const allClasses = [...classes, attributes.class].filter(Boolean).join(" ");
  return {
    name,
    attributes: allClasses ? { ...attributes, class: allClasses } : attributes,
    children: children.flat(Infinity).map((child) => (child || child === 0 ? child : "")),
  };
}

function setAttribute(element, name, value) {
  if (name === "key") return;
  if (name.startsWith("on")) element[name] = value ?? null;
  else if (value === false || value === undefined) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : value);
}

function update(element, wanted) {
  if (described.get(element) === wanted) return;
  const before = described.get(element)?.attributes ?? {};
  const { value, checked, ...attributes } = wanted.attributes;
  for (const name of Object.keys(before)) if (!(name in wanted.attributes)) setAttribute(element, name, undefined);
  for (const [name, each] of Object.entries(attributes)) if (each !== before[name]) setAttribute(element, name, each);
  described.set(element, wanted);
  patch(element, wanted.children);
  // These come last, because a value must fit the element's limits and options.
  if (value !== undefined && element.value !== String(value)) element.value = value;
  if (checked !== undefined) element.checked = checked;
}

function fits(element, wanted) {
  if (typeof wanted !== "object") return element.nodeType === Node.TEXT_NODE;
  const before = described.get(element);
  return before?.name === wanted.name && before.attributes.key === wanted.attributes.key;
}

function create(parent, wanted) {
  if (typeof wanted !== "object") return document.createTextNode("");
  const isSvg = wanted.name === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, wanted.name) : document.createElement(wanted.name);
}

export function patch(parent, children) {
  const elements = [...parent.childNodes];
  children.forEach((wanted, place) => {
    const old = elements[place];
    const element = old && fits(old, wanted) ? old : create(parent, wanted);
    if (typeof wanted === "object") update(element, wanted);
    else if (element.data !== String(wanted)) element.data = wanted;
    if (!old) parent.append(element);
    else if (element !== old) old.replaceWith(element);
  });
  for (const extra of elements.slice(children.length)) extra.remove();
}
