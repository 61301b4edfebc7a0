// Follow-up time, counted as Python counts it. Nothing here touches the page.
//
// `patients` has one list for each of `time` (rising), `status`, `level` and `size`. A level is the place of a
// patient's score among all distinct scores, in the order in which they get flagged. A size is a sampling weight, or 1.

export const CENSORED = 0;
export const EVENT = 1;
const COMPETING = 2;

/** Calls `visit(time, atRisk, ended, from, to)` at each distinct time. `ended` has the size of each status. */
function eachTime({ time, status, size }, isIncluded, visit) {
  let atRisk = 0;
  for (let place = 0; place < time.length; place++) if (isIncluded(place)) atRisk += size[place];
  for (let from = 0, to = 0; from < time.length; from = to) {
    const ended = [0, 0, 0];
    for (; to < time.length && time[to] === time[from]; to++) if (isIncluded(to)) ended[status[to]] += size[to];
    const leaving = ended[CENSORED] + ended[EVENT] + ended[COMPETING];
    if (leaving) visit(time[from], atRisk, ended, from, to);
    atRisk -= leaving;
  }
}

/** What each patient stands for at a horizon. One who was censored before it stands for nobody. */
export function weightsAt(patients, horizon) {
  const { time, status, size } = patients;
  const weights = new Float64Array(time.length);
  let uncensored = 1; // Kaplan and Meier's chance of still being followed
  eachTime(
    patients,
    () => true,
    (now, atRisk, ended, from, to) => {
      for (let place = from; place < to; place++)
        if (now >= horizon || status[place] !== CENSORED) weights[place] = size[place] / uncensored;
      // At a tied time, the events come first.
      const exposed = atRisk - ended[EVENT] - ended[COMPETING];
      if (now < horizon && ended[CENSORED]) uncensored *= 1 - ended[CENSORED] / exposed;
    },
  );
  return weights;
}

/** The weight of the cases and of the controls at each level, and how many patients are of each kind. */
export function classesAt(patients, levels, horizon) {
  const [cases, controls] = [new Float64Array(levels), new Float64Array(levels)];
  const sizes = { cases: 0, controls: 0, censored: 0 };
  weightsAt(patients, horizon).forEach((weight, place) => {
    const isCase = patients.status[place] === EVENT && patients.time[place] <= horizon;
    (isCase ? cases : controls)[patients.level[place]] += weight;
    sizes[isCase ? "cases" : weight ? "controls" : "censored"] += 1;
  });
  return { cases, controls, sizes };
}

/**
 * The chance of the event by each time, as pairs of the two: Aalen and Johansen's estimate. Without competing events
 * it is one less Kaplan and Meier's. It ends where the last of these patients leaves.
 */
export function incidenceOf(patients, isIncluded) {
  const steps = [[0, 0]];
  let [eventFree, incidence, last] = [1, 0, null];
  eachTime(patients, isIncluded, (now, atRisk, ended) => {
    incidence += (eventFree * ended[EVENT]) / atRisk;
    eventFree *= 1 - (ended[EVENT] + ended[COMPETING]) / atRisk;
    if (ended[EVENT]) steps.push([now, incidence]);
    last = now;
  });
  return last === null ? [] : [...steps, [last, incidence]];
}
