// What the pictures share. Each is drawn at its real size, in a box of `width` and `height` with letters of size `em`.
import { node } from "../view.js";

const SIDEWAYS = 12; // pixels
let gesture = null;

export const round = (pixels) => Math.round(10 * pixels) / 10;
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export const text = (x, y, words, attributes = {}) =>
  node("text", { x: round(x), y: round(y), "text-anchor": "middle", ...attributes }, words);

export const rule = (x1, y1, x2, y2, kind) =>
  node("line", { x1: round(x1), y1: round(y1), x2: round(x2), y2: round(y2), class: kind });

/** Where a pointer is in a picture, which may be shown larger or smaller than it was drawn. */
export function placeOf(event, element, box) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [((event.clientX - left) * box.width) / width, ((event.clientY - top) * box.height) / height];
}

/** A mouse acts at once. A finger acts when it taps or moves sideways, so that a swipe still scrolls the page. */
function following(box, follow) {
  const act = (event) => follow(...placeOf(event, event.currentTarget, box));
  return {
    onpointerdown(event) {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      gesture = { from: event.clientX, isActing: event.pointerType === "mouse" };
      if (gesture.isActing) act(event);
    },
    onpointermove(event) {
      if (!gesture) return;
      gesture.isActing ||= Math.abs(event.clientX - gesture.from) > SIDEWAYS;
      if (gesture.isActing) act(event);
    },
    onpointerup(event) {
      if (gesture) act(event);
      gesture = null;
    },
    onpointercancel: () => (gesture = null),
  };
}

/** `follow(x, y)` is called while the picture is dragged. */
export function canvas(box, description, follow, ...children) {
  const attributes = { viewBox: `0 0 ${box.width} ${box.height}`, role: "img", "aria-label": description };
  return node("svg", follow ? { ...attributes, class: "draggable", ...following(box, follow) } : attributes, children);
}
