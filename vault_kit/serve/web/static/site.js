// Search as you type, keys, and following the vault's changes. The server renders all HTML.
"use strict";

const box = document.getElementById("q");
const suggestions = document.getElementById("suggestions");
const main = document.getElementById("main");
const onSearchPage = location.pathname === "/search";
const TYPING_MS = 60;
const POLL_MS = 1000;
let typing;
let searching;

async function fetchPage(address, options) {
  return new DOMParser().parseFromString(await (await fetch(address, options)).text(), "text/html");
}

async function search() {
  searching?.abort(); // a slow answer must not replace a newer one
  searching = new AbortController();
  const address = `/search?${new URLSearchParams({ q: box.value })}`;
  if (!onSearchPage && !box.value.trim()) {
    suggestions.hidden = true;
    return;
  }
  try {
    const page = await fetchPage(onSearchPage ? address : `${address}&limit=7`, { signal: searching.signal });
    if (onSearchPage) {
      history.replaceState(null, "", address);
      document.title = page.title;
      main.replaceChildren(...page.getElementById("main").childNodes);
    } else {
      suggestions.replaceChildren(...(page.getElementById("results") ?? page.getElementById("main")).childNodes);
      suggestions.hidden = false;
    }
  } catch (error) {
    if (error.name === "AbortError") return;
    suggestions.replaceChildren(Object.assign(document.createElement("p"), { textContent: "The search failed. Reload the page." }));
    suggestions.hidden = false;
  }
}

function closeSuggestions() {
  clearTimeout(typing);
  if (!onSearchPage) searching?.abort();
  suggestions.hidden = true;
}

box.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(search, TYPING_MS);
});
for (const type of ["click", "focusin"]) {
  addEventListener(type, (event) => box.form.contains(event.target) || closeSuggestions());
}
addEventListener("keydown", (event) => {
  const command = event.ctrlKey || event.metaKey;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const hits = (onSearchPage ? main : suggestions).querySelectorAll("a");
  const stops = [box, ...hits];
  if (event.isComposing) return;
  if ((event.key === "/" && event.target !== box && !command) || (event.key === "k" && command)) {
    event.preventDefault();
    box.focus();
    box.select();
  } else if (event.key === "Escape" && !suggestions.hidden) {
    event.preventDefault();
    box.focus();
    closeSuggestions();
  } else if (step && stops.includes(event.target)) {
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  }
});

/** `#L12` means line 12 of the file: go to the block that holds it. */
function goToLine() {
  const line = Number(/^#L(\d+)$/.exec(location.hash)?.[1]);
  const block = [...main.querySelectorAll('.prose [id^="L"]')].findLast((it) => Number(it.id.slice(1)) <= line);
  if (!block) return;
  for (let folded = block; (folded = folded.parentElement.closest("details")); ) folded.open = true;
  block.scrollIntoView();
  block.classList.add("arrived");
  block.addEventListener("animationend", () => block.classList.remove("arrived"));
}

let shown = main.innerHTML; // as it was served: a change to some other note must not disturb the reader

async function follow() {
  try {
    if (!document.hidden && (await (await fetch("/api/status")).json()).version !== main.dataset.version) {
      const address = location.pathname + location.search;
      const page = await fetchPage(address);
      const fresh = page.getElementById("main");
      if (address !== location.pathname + location.search) return;
      main.dataset.version = fresh.dataset.version;
      if (fresh.innerHTML === shown) return;
      shown = fresh.innerHTML;
      document.title = page.title;
      main.replaceChildren(...fresh.childNodes);
    }
  } catch {
    // The server is away; the page stays, and the next round tries again.
  } finally {
    setTimeout(follow, POLL_MS);
  }
}

addEventListener("hashchange", goToLine);
goToLine();
setTimeout(follow, POLL_MS);
