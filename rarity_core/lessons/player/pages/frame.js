// What the pages share: links, buttons, the bar at the top, and Back and Next.
import { EXERCISES, neighboursOf, stepsOf, toPage, toStep, wholeNumber } from "../route.js";
import { node } from "../view.js";

/** A real link, so that it can be copied or opened in another tab. */
export function link(player, texts, attributes, ...children) {
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    player.go(texts);
  }
  return node("a", { href: player.href(texts), onclick, ...attributes }, children);
}

export const button = (words, onclick, attributes = {}) =>
  node("button.button", { type: "button", onclick, ...attributes }, words);

export const heading = (words) => node("h1", { tabindex: "-1" }, words);

export function viewButtons(player) {
  const isLarge = Boolean(player.texts.large);
  return node(
    "div.view-buttons",
    {},
    button("Large type", () => player.change({ large: isLarge ? null : 1 }), {
      class: isLarge ? "small" : "small wide-only",
      "aria-pressed": String(isLarge),
    }),
    player.host.switchTheme &&
      button(node("i.half-moon"), player.host.switchTheme, {
        class: "small",
        "aria-label": "Light or dark",
        title: "Light or dark",
      }),
  );
}

function stepLinks(player) {
  const { lesson, step: current } = player.place;
  const links = stepsOf(lesson).map((step) => {
    const name = step === EXERCISES ? "Exercises" : `Step ${step}: ${lesson.steps[step - 1].title}`;
    const attributes = {
      class: player.progress.hasSeen(lesson, step) && "seen",
      "aria-current": step === current && "step",
      "aria-label": name,
      title: name,
    };
    return link(player, toStep(player.texts, lesson, step), attributes, step === EXERCISES ? name : step);
  });
  return node("nav.step-links", { "aria-label": "Steps" }, links);
}

export function topBar(player) {
  const { lesson } = player.place;
  return node(
    "div.top-bar",
    {},
    link(
      player,
      toPage(player.texts),
      { class: "home", "aria-label": "All lessons" },
      "‹ ",
      node("span.wide-only", {}, "All "),
      "lessons",
    ),
    node("span.lesson-name", {}, lesson && [node("b", {}, lesson.number), lesson.title]),
    lesson && stepLinks(player),
    viewButtons(player),
  );
}

export function backAndNext(player) {
  const { back, next } = neighboursOf(player.course, player.texts);
  let words = next.step === EXERCISES ? "Exercises" : "Next";
  if (next.lesson !== player.texts.lesson) words = next.lesson ? "Next lesson" : "My summary";
  return node(
    "nav.back-and-next",
    { "aria-label": "Back and next" },
    link(player, back, { class: "button" }, "Back"),
    link(player, next, { class: "button primary", rel: "next" }, words),
  );
}

/** A field for a whole number. Anything else is put right when the student leaves it. */
export function numberField(label, value, most, take) {
  function oninput(event) {
    const number = wholeNumber(event.target.value, most);
    if (number) take(number);
  }
  const onblur = (event) => (event.target.value = value);
  return node("label.field", {}, label, node("input", { type: "number", min: 1, max: most, value, oninput, onblur }));
}

/** `options` are pairs of a value and its name. */
export function menu(label, options, value, take) {
  const items = options.map(([each, name]) => node("option", { value: each }, name));
  return node(
    "label.field",
    {},
    label,
    node("select", { value, onchange: (event) => take(event.target.value) }, items),
  );
}
