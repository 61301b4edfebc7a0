// Tells the server which browser tab this is. The token stays in the tab's own storage, and never in the address.
// The storage also has the user's choices, but no row of their data, for when the server loses their work.
const KEY = "rarity-tab";
const CHOICES = "rarity-choices";

function secret() {
  return Array.from(crypto.getRandomValues(new Uint32Array(8)), (part) => part.toString(16).padStart(8, "0")).join("");
}

/** A browser can refuse its storage. The work then outlives a lost connection, but not a reload. */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

function save(tab) {
  withStorage((storage) => storage.setItem(KEY, JSON.stringify(tab)));
}

function startTab() {
  const earlier = withStorage((storage) => JSON.parse(storage.getItem(KEY)));
  const tab = {
    token: earlier?.token ?? secret(),
    original: "",
    server: earlier?.server ?? "",
    work: earlier?.work ?? false,
    load: secret(),
    arrival: performance.getEntriesByType("navigation")[0]?.type ?? "navigate",
    isOpen: true,
  };
  // A duplicated tab gets a copy of the storage, in which the first tab is still open.
  if (earlier?.isOpen) {
    tab.original = earlier.token;
    tab.token = secret();
  }
  addEventListener("pagehide", () => save({ ...tab, isOpen: false }));
  addEventListener("pageshow", () => save(tab));
  save(tab);
  return tab;
}

/** Where the storage is full, no choices are better than old ones. */
function keep(tab, choices) {
  window.rarityTab.choices = choices;
  withStorage((storage) => storage.removeItem(CHOICES));
  tab.work = Boolean(choices);
  save(tab);
  if (choices) withStorage((storage) => storage.setItem(CHOICES, choices));
}

/** Streamlit does not run the page again when a lost connection comes back. Any new value makes it do so. */
function onReconnection(act) {
  const attribute = "data-test-connection-state";
  const app = document.querySelector(`[${attribute}]`);
  const observer = new MutationObserver(() => app.getAttribute(attribute) === "CONNECTED" && act());
  if (app) observer.observe(app, { attributeFilter: [attribute] });
}

/** In a narrow window the menu of pages covers the page, and Streamlit leaves it open after a choice. */
function closeMenuAfterChoice({ target }) {
  if (!target.closest?.("[data-testid=stSidebarNavLink]")) return;
  setTimeout(() => document.querySelector('[data-testid=stSidebarCollapseButton] [aria-expanded="true"]')?.click());
}

export default function ({ data, setStateValue }) {
  if (!window.rarityTab) {
    window.rarityTab = { tab: startTab(), choices: withStorage((storage) => storage.getItem(CHOICES)) };
    onReconnection(() => window.rarityTab.report(secret()));
    addEventListener("click", closeMenuAfterChoice, { capture: true });
  }
  const { tab } = window.rarityTab;
  window.rarityTab.report = (question) => setStateValue("tab", { ...tab, question, choices: window.rarityTab.choices });
  window.rarityTab.keep = (choices) => keep(tab, choices);
  if (data.question) {
    window.rarityTab.report(data.question);
  } else {
    Object.assign(tab, { server: data.server, original: "" });
    keep(tab, data.choices);
  }
}
