// A part whose children are made again whenever a cost is first given, or is taken back.

/** `make()` returns the `children` and the `nodes` to put into `element`. The rest of the panel keeps its focus. */
export function remadeWithCosts(store, element, make) {
  let children = [];
  let madeFor = null;
  function remake() {
    if (madeFor === store.hasCosts) return false;
    madeFor = store.hasCosts;
    const made = make();
    children = made.children;
    element.replaceChildren(...made.nodes);
    return true;
  }
  const draw = () => children.forEach((child) => child.draw?.());
  return {
    element,
    draw() {
      remake();
      draw();
    },
    update() {
      if (remake()) draw();
      children.forEach((child) => child.update?.());
    },
  };
}
