import { byId } from "../desk/dom.js";
import { go, keepLive, refresh } from "./list.js";
import { watchSelection } from "./selection.js";
import { watchUploads } from "./uploads.js";

const TYPING_PAUSE_MS = 150;
const filters = byId("filters");

function applyFilters() {
  const url = new URL(location);
  const chosen = new FormData(filters);
  for (const { name } of filters.elements) {
    if (chosen.get(name)) url.searchParams.set(name, chosen.get(name));
    else url.searchParams.delete(name);
  }
  url.searchParams.delete("page");
  go(url, { replace: true });
}

let pause;
filters.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(applyFilters, TYPING_PAUSE_MS);
});
filters.addEventListener("submit", (event) => {
  event.preventDefault();
  applyFilters();
});

byId("list").addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  const link = event.target.closest("a[data-in-place]");
  if (link) {
    event.preventDefault();
    go(link.href);
    scrollTo(0, 0);
  } else if (!event.target.closest("a, button, .pick") && getSelection().isCollapsed) {
    event.target.closest("tbody tr")?.querySelector("a").click();
  }
});

const focusedRow = () => document.activeElement.closest("tbody tr");

function moveFocus(step) {
  const rows = [...document.querySelectorAll("#list tbody tr")];
  rows[rows.indexOf(focusedRow()) + step]?.querySelector("a").focus();
}

const KEYS = {
  "/": () => filters.elements.q.select(),
  u: () => byId("upload").click(),
  r: () => byId("review").click(),
  j: () => moveFocus(1),
  k: () => moveFocus(-1),
  x: () => focusedRow()?.querySelector("input").click(),
};

document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("dialog, select, input:not([type=checkbox])");
  if (typing || event.ctrlKey || event.metaKey || event.altKey || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
});

keepLive();
watchSelection();
watchUploads(refresh);
