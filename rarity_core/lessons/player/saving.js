// Files that the course saves without a server.

export function saveHtml(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/html" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

/** The offline file without its answer keys. Call it before anything is drawn, so that it holds nobody's work or data. */
export function studentsCopy() {
  const copy = document.documentElement.cloneNode(true);
  for (const element of copy.querySelectorAll("[data-answer-keys]")) element.remove();
  return `<!doctype html>\n${copy.outerHTML}`;
}
