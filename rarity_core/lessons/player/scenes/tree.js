// A decision tree on two features (CART, with Gini's impurity, grown until its leaves are pure).
// It grows in the browser, so that its boxes can follow a drag. A row has a place, `at`, and `isRare`.

const impurity = (rare, rows) => (rare * (rows - rare)) / rows;

function bestCut(rows, rare) {
  let best = null;
  for (const axis of [0, 1]) {
    const sorted = [...rows].sort((a, b) => a.at[axis] - b.at[axis]);
    let rareBelow = 0;
    for (let below = 1; below < rows.length; below++) {
      rareBelow += sorted[below - 1].isRare;
      const [before, after] = [sorted[below - 1].at[axis], sorted[below].at[axis]];
      const left = impurity(rareBelow, below) + impurity(rare - rareBelow, rows.length - below);
      if (before < after && (!best || left < best.left)) best = { axis, cut: (before + after) / 2, left };
    }
  }
  return best;
}

/** A `box` is its left, bottom, right and top. */
export function growTree(rows, box = [0, 0, 1, 1]) {
  const rare = rows.filter((row) => row.isRare).length;
  const best = rare > 0 && rare < rows.length && bestCut(rows, rare);
  if (!best) return { box, size: rows.length, flags: 2 * rare > rows.length };
  const { axis, cut } = best;
  const withEdge = (edge) => box.map((old, place) => (place === edge ? cut : old));
  const below = rows.filter((row) => row.at[axis] <= cut);
  const above = rows.filter((row) => row.at[axis] > cut);
  return { axis, cut, low: growTree(below, withEdge(axis + 2)), high: growTree(above, withEdge(axis)) };
}

export function leafAt(tree, at) {
  return tree.box ? tree : leafAt(at[tree.axis] <= tree.cut ? tree.low : tree.high, at);
}

export const leavesOf = (tree) => (tree.box ? [tree] : [...leavesOf(tree.low), ...leavesOf(tree.high)]);
