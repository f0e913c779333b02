// What stands above the form, and the toast that reports on the last action.

import { byId, counted, element, update } from "./dom.js";
import { keyLabel } from "./keys.js";

const TOAST_MS = 8000;
const STATUSES = {
  queued: ["Queued", ""],
  reading: ["Reading", "info"],
  review: ["To review", "info"],
  accepted: ["Accepted", "success"],
  rejected: ["Rejected", "error"],
  failed: ["Could not be read", "error"],
};
const FRAUD = new Set(["duplicate", "account_changed"]);

const notice = (tone, title, ...rest) =>
  element("div", { className: `notice ${tone}` }, element("strong", {}, title), " ", ...rest);

const link = (href, text) => element("a", { href, className: "button" }, text);

function button(command, ...children) {
  const made = element("button", { type: "button" }, ...children);
  made.dataset.command = command;
  return made;
}

export function showStanding({
  status,
  error,
  hold,
  rejection_reason: reason,
  exported,
  standard,
  postings,
  proposed_split: starts,
  urls,
}) {
  const [label, tone] = hold ? ["On hold", "warning"] : STATUSES[status];
  Object.assign(byId("status"), {
    textContent: exported && status === "accepted" ? "Exported" : label,
    className: `badge ${tone}`,
  });
  const notices = [
    ["queued", "reading"].includes(status) &&
      notice("info", "Being read.", "The form appears here when it is done."),
    status === "failed" &&
      notice(
        "error",
        "Could not be read.",
        error.message,
        error.code === "needs_password" ? link(urls.unlock, "Give the password") : "",
      ),
    starts.length > 0 &&
      notice(
        "warning",
        `This file seems to hold ${starts.length} invoices.`,
        link(urls.split, "Check and split"),
      ),
    status === "rejected" && notice("error", "Rejected:", reason),
    exported && ledgerNotice(status, postings),
    standard && standardNotice(standard),
    hold &&
      notice(
        "warning",
        hold.owner ? `On hold for ${hold.owner}:` : "On hold:",
        hold.note,
        button("release", "Take off hold"),
      ),
  ];
  byId("standing").replaceChildren(...notices.filter(Boolean));
}

function ledgerNotice(status, postings) {
  if (!postings.length)
    return notice("info", "Imported from the ledger.", "No change here goes into a batch.");
  const where = ({ kind, batch }) => `${kind} in ${batch ? `batch ${batch}` : "the next batch"}`;
  const outlook = {
    accepted: "Undoing or voiding it adds a reversal.",
    review: "Accepting it adds a replacement.",
  };
  return notice("info", "Exported:", `${postings.map(where).join(", ")}. `, outlook[status] ?? "");
}

function standardNotice({ met, higher, missing }) {
  const gaps = element("ul", {}, ...missing.map((gap) => element("li", {}, gap)));
  const more = element("details", {}, element("summary", {}, `What ${higher} needs`), gaps);
  return notice("success", `Exports as ${met}.`, missing.length ? more : "");
}

export function showColleague(name) {
  const notices = name
    ? [notice("warning", `${name} is working on this invoice.`, "You can skip to another.")]
    : [];
  update(byId("colleague"), notices);
}

/** A flag's reason, with a link to the other invoice if there is one. */
export function reasonOf({ message, url }) {
  return url
    ? [message, " ", element("a", { href: url, target: "_blank" }, "Open the other")]
    : [message];
}

export const toneOf = (flag) =>
  FRAUD.has(flag.code) ? "error" : flag.needs_confirmation ? "warning" : "info";

/** Flags in groups of one code, the gravest first. */
export function byKind(flags) {
  const gravity = ([flag]) => ["error", "warning", "info"].indexOf(toneOf(flag));
  return [...Map.groupBy(flags, (flag) => flag.code).values()].sort(
    (a, b) => gravity(a) - gravity(b),
  );
}

export function showFlags(flags) {
  // Wrong sums are shown at the totals, and several invoices with the way to split them.
  const shown = flags.filter((flag) => !["sums", "several_invoices"].includes(flag.code));
  const notices = byKind(shown).map((same) =>
    notice(
      toneOf(same[0]),
      `${same[0].title}.`,
      ...same.flatMap((flag) => [...reasonOf(flag), " "]),
    ),
  );
  update(byId("flags"), notices);
}

/** Set unsaved changes beside what is saved. Each has a `caption`, `saved` and `mine`. */
export function showConflict({ message, differences, canKeep }) {
  const text = (value) =>
    Array.isArray(value) ? counted(value.length, "row") : (value?.text ?? value ?? "empty");
  const row = (tag, ...texts) => element("tr", {}, ...texts.map((each) => element(tag, {}, each)));
  const rows = differences.map(({ caption, saved, mine }) =>
    row("td", caption, text(saved), text(mine)),
  );
  const table = element(
    "table",
    {},
    element("thead", {}, row("th", "Field", "Saved", "You typed")),
    element("tbody", {}, ...rows),
  );
  const buttons = [
    canKeep && button("keep", "Keep my changes"),
    button("discard", "Discard my changes"),
  ];
  const actions = element("div", { className: "actions" }, ...buttons.filter(Boolean));
  byId("conflict").replaceChildren(
    notice("error", "Your changes are not saved.", message, table, actions),
  );
}

export function hideConflict() {
  byId("conflict").replaceChildren();
}

let toastTimer;

export function toast(message, { undoable = false, trouble = false } = {}) {
  const undo = undoable
    ? [button("undo", "Undo", element("kbd", { ariaHidden: true }, keyLabel("Alt+Z")))]
    : [];
  const className = trouble ? "trouble" : "";
  byId("toast").replaceChildren(
    element("div", { className }, element("span", {}, message), ...undo),
  );
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), TOAST_MS);
}
