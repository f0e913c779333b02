import { byId, element } from "./dom.js";
import { byKind, reasonOf, toneOf } from "./notices.js";

const TIMES = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** Resolves to the dialog's values, or to null if the clerk backs out. */
export function ask(name) {
  const dialog = byId(`${name}-dialog`);
  const form = dialog.querySelector("form");
  form.reset();
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    const answer = () =>
      resolve(dialog.returnValue ? Object.fromEntries(new FormData(form)) : null);
    dialog.addEventListener("close", answer, { once: true });
  });
}

/** Each kind of flag needs its own tick. Resolves to their codes, or to null. */
export async function confirmFlags(flags) {
  const boxes = byKind(flags).map((same) => {
    const tick = element("input", { type: "checkbox", name: same[0].code, required: true });
    const label = element(
      "label",
      {},
      tick,
      element("strong", {}, same[0].title),
      " I have checked this",
    );
    const reasons = same.map((flag) => element("p", {}, ...reasonOf(flag)));
    return element("div", { className: `notice ${toneOf(same[0])}` }, label, ...reasons);
  });
  byId("confirmations").replaceChildren(...boxes);
  const ticked = await ask("confirm");
  return ticked && Object.keys(ticked);
}

export function showHistory(events) {
  byId("events").replaceChildren(...events.toReversed().map(eventItem));
  byId("history-dialog").showModal();
}

function eventItem({ at, who, label, note, changes }) {
  const change = ({ caption, old, new: value }) =>
    element(
      "li",
      {},
      `${caption}: `,
      element("del", {}, old || "empty"),
      " → ",
      element("ins", {}, value || "empty"),
    );
  return element(
    "li",
    {},
    element("time", { dateTime: at, className: "muted" }, TIMES.format(new Date(at))),
    element(
      "div",
      {},
      element("strong", {}, label),
      element("span", { className: "muted" }, ` · ${who}`),
      element("p", {}, note),
      element("ul", {}, ...changes.map(change)),
    ),
  );
}
