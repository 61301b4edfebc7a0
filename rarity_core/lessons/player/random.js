// Random numbers that are the same in every browser for the same seed. Printed sheets depend on that: never change it.

/** The seed is made of all the arguments. The generator is Mulberry32, started from an FNV-1a hash. */
export function randomFrom(...seed) {
  let state = 2166136261;
  for (const letter of seed.join(" ")) state = Math.imul(state ^ letter.codePointAt(0), 16777619);

  function share() {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }
  /** From `low` to `high`, both included. */
  const whole = (low, high) => low + Math.floor(share() * (high - low + 1));
  const oneOf = (...options) => options[whole(0, options.length - 1)];
  const normal = () => Math.sqrt(-2 * Math.log(1 - share())) * Math.cos(2 * Math.PI * share());
  function different(count, low, high) {
    const found = new Set();
    while (found.size < count) found.add(whole(low, high));
    return [...found];
  }
  return { share, whole, oneOf, normal, different };
}

export const times = (count, make) => Array.from({ length: count }, (_, place) => make(place));
export const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
