// A chart whose axis is a predicted risk. A drag in it stops at round risks, which need be nobody's own.
import { chartLine } from "../shared/chart.js";
import { nearest } from "../shared/dom.js";

/** With three digits, or as many more as keep it from passing for 100%. */
export function riskText(risk) {
  const digits = [3, 4, 6, 15].find((count) => Number((100 * risk).toPrecision(count)) !== 100) ?? 3;
  return `${Number((100 * risk).toPrecision(digits))}%`;
}

/** The threshold as a risk from 0 to 1. NaN if it flags nothing. */
export const riskOf = (store) => (store.threshold ?? NaN) / store.data.chart.stops.out_of;

/** The threshold's place among those that Python has counted at. It is −1 for one that has just been typed. */
export const stopOf = (store) => store.data.chart.stops.thresholds.indexOf(store.threshold);

export function thresholdLine(frame, risk) {
  const [x] = frame.pixels([risk, 0]);
  return x >= frame.left && x <= frame.right + 0.5 ? [chartLine(x, frame.top, x, frame.bottom, "upright")] : [];
}

/** The part of a scene that makes a drag stop at the round risks up to `top`. */
export function roundStops(store, top) {
  const { rounded, out_of } = store.data.chart.stops;
  const stops = rounded.filter((threshold, place) => place === 0 || threshold / out_of <= top + 1e-12);
  const rowAt = (x, _, frame) =>
    nearest(stops.length, (place) => Math.abs(frame.pixels([stops[place] / out_of, 0])[0] - x));
  return { stops, rowAt, isAcross: true };
}
