// Selecting rows, and the bar that offers what can be done with them.

import { byId, counted } from "../desk/dom.js";

const list = byId("list");
const bar = byId("selection");
const boxes = () => [...list.querySelectorAll("input[name=ids]")];
const selected = () => boxes().filter((box) => box.checked);
let lastClicked;

function showSelection() {
  const count = selected().length;
  const states = new Set(selected().map((box) => box.closest("tr").dataset.state));
  bar.hidden = !count;
  byId("selected-count").textContent = `${count} selected`;
  for (const button of bar.querySelectorAll("[data-for]")) {
    button.hidden = !button.dataset.for.split(" ").some((state) => states.has(state));
  }
  const all = count === boxes().length;
  Object.assign(byId("select-all") ?? {}, { checked: all, indeterminate: count && !all });
}

function select(some, checked) {
  for (const box of some) box.checked = checked;
  showSelection();
}

function onClick({ target, shiftKey }) {
  if (target.id === "select-all") select(boxes(), target.checked);
  if (!target.matches("input[name=ids]")) return;
  const ends = [target, byId(lastClicked)].map((box) => boxes().indexOf(box));
  if (shiftKey && !ends.includes(-1)) {
    select(boxes().slice(Math.min(...ends), Math.max(...ends) + 1), target.checked);
  }
  lastClicked = target.id;
}

/** A closed dialog's fields are disabled, so that the form neither sends nor requires them. */
function prepareDialog(opener) {
  const dialog = byId(`ask-${opener.dataset.ask}`);
  const fields = dialog.querySelector("fieldset");
  opener.addEventListener("click", () => {
    dialog.querySelector("[data-count]").textContent = counted(selected().length, "document");
    fields.disabled = false;
    dialog.showModal();
  });
  dialog.addEventListener("close", () => (fields.disabled = true));
  dialog.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("input")) return;
    event.preventDefault();
    dialog.querySelector("[name=action]").click();
  });
  dialog.querySelector("[data-cancel]").addEventListener("click", () => dialog.close());
}

export function watchSelection() {
  list.addEventListener("click", onClick);
  list.addEventListener("change", showSelection);
  addEventListener("pageshow", showSelection);
  byId("clear-selection").addEventListener("click", () => select(boxes(), false));
  bar.querySelectorAll("[data-ask]").forEach(prepareDialog);
}
