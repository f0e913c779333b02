// The server draws the list. This fetches it anew, and keeps the selection and the focus.

import { byId } from "../desk/dom.js";

const WHILE_READING_MS = 700;
const WHILE_IDLE_MS = 5000;

const list = byId("list");
let drawn, timer, request;

export function go(url, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", url);
  refresh();
}

export async function refresh() {
  clearTimeout(timer);
  request?.abort();
  const { signal } = (request = new AbortController());
  // Actions come back to the list as it is filtered now.
  for (const id of ["documents", "export", "retry"]) {
    const form = byId(id);
    form.setAttribute("action", form.getAttribute("action").split("?")[0] + location.search);
  }
  let trouble = "";
  try {
    const response = await fetch(list.dataset.url + location.search, { signal, redirect: "manual" });
    if (response.ok) draw(await response.text());
    else if (response.type === "opaqueredirect") trouble = "You are signed out. Reload to sign in.";
    else trouble = `The list is out of date: the server answered with error ${response.status}.`;
  } catch {
    if (signal.aborted) return;
    trouble = "The list is out of date: there is no connection to the server.";
  }
  Object.assign(byId("offline"), { textContent: trouble, hidden: !trouble });
  schedule();
}

function schedule() {
  if (!document.hidden) timer = setTimeout(refresh, byId("unread") ? WHILE_READING_MS : WHILE_IDLE_MS);
}

function draw(html) {
  if (html === drawn) return;
  drawn = html;
  const focused = list.contains(document.activeElement) && document.activeElement.id;
  const checked = [...list.querySelectorAll("[name=ids]:checked")].map((box) => box.id);
  // eslint-disable-next-line no-restricted-properties -- Our own template drew it, and escaped it.
  list.innerHTML = html;
  for (const box of checked.map(byId)) if (box) box.checked = true;
  if (focused) byId(focused)?.focus({ preventScroll: true });
  list.dispatchEvent(new Event("change"));
}

export function keepLive() {
  // The filters are not redrawn, so going back takes a fresh page.
  addEventListener("popstate", () => location.reload());
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  schedule();
}
