// The one menu of roles, which opens under any heading. Moving through it changes nothing; only a choice does.
import { html } from "../../../../live/assets/shared/dom.js";

const MARGIN = 8;
const MORE = "More roles";

/** `buttonOf(name)` finds a column's button, which is made anew when the table is drawn again. */
export function roleMenu(buttonOf, choose) {
  let column = null;
  let showsRare = false;
  const list = html("div", { role: "menu", onkeydown: press });
  const hint = html("p", { id: "role-hint" });
  const node = html("div", { class: "menu", popover: "manual" }, list, hint);
  const items = () => [...list.querySelectorAll("button")];
  const itemFor = (text) => items().find((each) => each.textContent === text);

  function item(text, help, attributes) {
    const explain = () => (hint.textContent = help);
    const common = { type: "button", tabindex: -1, "aria-describedby": hint.id, onfocus: explain };
    return html("button", { ...common, onpointermove: explain, ...attributes }, html("bdi", {}, text));
  }

  function choiceItem(choice) {
    return item(choice.text, choice.hint, {
      role: choice.isSwitch ? "menuitemcheckbox" : "menuitemradio",
      "aria-checked": String(choice.isOn),
      "aria-disabled": choice.isBarred && "true",
      onclick() {
        if (choice.isBarred) return;
        choose(column.name, choice.text);
        if (!(choice.isSwitch && choice.section)) close(true);
      },
    });
  }

  function unfold() {
    showsRare = true;
    draw();
    place();
    itemFor(column.choices.find((choice) => choice.isRare && !choice.isOn).text).focus();
  }

  function draw() {
    const rare = column.choices.filter((choice) => choice.isRare && !choice.isOn);
    const usual = column.choices.filter((choice) => !rare.includes(choice));
    const plain = usual.filter((choice) => !choice.section).map(choiceItem);
    if (showsRare || rare.length === 1) plain.push(...rare.map(choiceItem));
    else if (rare.length) {
      const help = rare.map((choice) => choice.text).join(" · ");
      plain.push(item(MORE, help, { role: "menuitem", class: "more", onclick: unfold }));
    }
    const sections = [...new Set(usual.map((choice) => choice.section))].filter(Boolean).map((section) => {
      const own = usual.filter((choice) => choice.section === section).map(choiceItem);
      return html("div", { role: "group", "aria-label": section }, html("b", { "aria-hidden": "true" }, section), own);
    });
    list.setAttribute("aria-label", `Role of ${column.name}`);
    list.replaceChildren(...plain, ...sections);
  }

  /** Under its button, and wholly inside the window. */
  function place() {
    if (!column) return;
    const box = buttonOf(column.name).getBoundingClientRect();
    const within = (wanted, size, room) => `${Math.max(MARGIN, Math.min(wanted, room - size - MARGIN))}px`;
    node.style.left = within(box.left, node.offsetWidth, innerWidth);
    node.style.top = within(box.bottom + 2, node.offsetHeight, innerHeight);
  }

  function press(event) {
    const all = items();
    const now = all.indexOf(document.activeElement);
    const next = { ArrowDown: now + 1, ArrowUp: now - 1, Home: 0, End: -1 }[event.key];
    if (event.key === "Tab") return close(true);
    if (event.key === "Escape") close(true);
    else if (next !== undefined) all.at(next % all.length).focus();
    else if (/^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey) {
      const begins = (each) => each.textContent.toLowerCase().startsWith(event.key.toLowerCase());
      [...all.slice(now + 1), ...all].find(begins)?.focus();
    } else return;
    event.preventDefault();
  }

  function close(givesFocusBack) {
    if (!column) return;
    const button = buttonOf(column.name);
    column = null;
    if (node.isConnected) node.hidePopover();
    button?.setAttribute("aria-expanded", "false");
    if (givesFocusBack) button?.focus();
  }

  function toggle(wanted) {
    const wasOpen = column?.name === wanted.name;
    close(wasOpen);
    if (wasOpen) return;
    column = wanted;
    showsRare = false;
    draw();
    node.showPopover();
    place();
    buttonOf(column.name).setAttribute("aria-expanded", "true");
    (list.querySelector("[aria-checked=true]") ?? items()[0]).focus({ preventScroll: true });
  }

  /** After the table has been drawn again, an open menu shows its column's new choices. */
  function follow(columns) {
    if (!column) return;
    const same = columns.find((each) => each.name === column.name && each.choices?.length);
    if (!same) return close(false);
    const focused = document.activeElement.textContent;
    column = same;
    draw();
    place();
    buttonOf(column.name).setAttribute("aria-expanded", "true");
    (itemFor(focused) ?? items()[0]).focus({ preventScroll: true });
  }

  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  addEventListener("pointerdown", ({ target }) => target.closest?.(".menu, button.role") || close(false), options);
  addEventListener("scroll", place, options);
  addEventListener("resize", place, options);
  return { node, toggle, follow, remove: () => listening.abort() };
}
