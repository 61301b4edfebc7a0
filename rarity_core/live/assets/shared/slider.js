// A slider over numbered stops, for the mouse, the finger and the keyboard.
import { draggable, html, setAttributes } from "./dom.js";

const STEPS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, PageUp: 10, PageDown: -10 };

/** Lets `surface` move a control, which has `count`, `index`, `moveTo(index)`, `release()` and `releaseSoon()`. */
export function moves(surface, control, indexAt) {
  const press = (key, isFast) => {
    const step = { ...STEPS, Home: -Infinity, End: Infinity }[key];
    if (!step) return false;
    control.moveTo(Math.min(Math.max(control.index + step * (isFast ? 10 : 1), 0), control.count - 1));
    control.releaseSoon();
    return true;
  };
  draggable(surface, { moveTo: (index) => control.moveTo(index), commit: () => control.release(), press }, indexAt);
}

/** `indexAt(share)` is the stop at a share of the track. `show` takes the thumb's share, and the values to announce. */
export function stopSlider(label, control, indexAt) {
  const fill = html("div", { class: "fill" });
  const thumb = html("div", { class: "thumb" });
  const element = html("div", { class: "slider", role: "slider", tabindex: 0, "aria-label": label }, fill, thumb);
  moves(element, control, (x, _, box) => indexAt(Math.min(Math.max(x / box.width, 0), 1)));
  return {
    element,
    show(share, { now, min, max, text }) {
      thumb.style.left = fill.style.width = `${100 * Math.min(Math.max(share, 0), 1)}%`;
      setAttributes(element, {
        "aria-valuenow": now,
        "aria-valuemin": min,
        "aria-valuemax": max,
        "aria-valuetext": text,
      });
    },
  };
}
