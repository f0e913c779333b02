import { byId, element, update } from "../dom.js";
import { Cell, contentsOf } from "./cell.js";
import { List } from "./list.js";

// A value with more characters than this gets a row to itself.
const MAX_SHORT = 18;
const ROLES = { seller: "Sender", buyer: "Recipient" };

/**
 * The right pane's cells. It fires "edit" when the clerk changes a value, and "redraw" whenever
 * anything about the cells has changed. All parsing and arithmetic is left to the server.
 */
export class Form extends EventTarget {
  element = byId("form");
  #document;
  #suggestedLedger = {};
  #before;

  constructor(layout) {
    super();
    const edited = () => this.#fire("edit", "redraw");
    this.fields = layout.fields.map((field) => this.#labelled(new Cell(field, edited)));
    this.ledger = layout.ledger.map((field) => this.#labelled(new Cell(field, edited)));
    const lists = Object.entries(layout.lists).map(([name, columns]) => [
      name,
      new List(name, columns, edited),
    ]);
    this.lists = Object.fromEntries(lists);

    this.element.addEventListener("input", ({ target }) => target.cell.typed());
    this.element.addEventListener("focusin", ({ target }) => {
      this.#before = target.cell?.content;
      this.#fire("redraw");
    });
    this.element.addEventListener("focusout", ({ target, relatedTarget }) => {
      // Switching to another window to copy something leaves the cursor where it is.
      if (target === document.activeElement) return;
      target.cell?.left();
      this.#showNotes();
      if (!relatedTarget?.cell) this.#fire("redraw");
    });
    for (const button of this.element.querySelectorAll(".more")) {
      const part = button.closest(".part");
      button.addEventListener("click", () =>
        this.#expand([part], !part.classList.contains("expanded")),
      );
    }
  }

  #fire(...names) {
    for (const name of names) this.dispatchEvent(new Event(name));
  }

  #labelled(cell) {
    const { name, caption, group } = cell.field;
    const label = element("label", { htmlFor: cell.input.id }, caption);
    cell.path = cell.input.name = name;
    cell.caption = caption;
    if (group in ROLES) {
      cell.caption = cell.input.ariaLabel = `${ROLES[group]}: ${caption}`;
      cell.input.placeholder = caption;
    }
    const className = `field field-${name.replace(`${group}_`, "")}`;
    cell.holder = element("div", { className }, label, cell.element);
    byId(`group-${group}`).append(cell.holder);
    return cell;
  }

  /** All cells, in the order of the page. */
  get cells() {
    return Array.from(this.element.querySelectorAll("input, select"), (input) => input.cell);
  }

  get focused() {
    return document.activeElement?.cell;
  }

  get editable() {
    return this.#document.status === "review";
  }

  field(name) {
    return this.fields.find((cell) => cell.path === name);
  }

  /** The caption of a field, a ledger code or a list. */
  captionOf(name) {
    return (
      this.lists[name]?.part.ariaLabel ?? this.cells.find((cell) => cell.path === name).caption
    );
  }

  /** The whole form, as the server takes it. */
  get entry() {
    const codes = Object.entries(contentsOf(this.ledger)).map(([name, { text }]) => [name, text]);
    const lists = Object.values(this.lists).map((list) => [list.name, list.contents]);
    return {
      fields: contentsOf(this.fields),
      ledger: Object.fromEntries(codes),
      ...Object.fromEntries(lists),
    };
  }

  /** Show a document as the server has it. */
  load(document) {
    this.#document = document;
    this.#suggestedLedger = document.suggested_ledger;
    this.#put(document.entry);
    this.#expand(this.element.querySelectorAll(".part"), false);
    this.judge(document, this.snapshot());
  }

  /** Show an entry that the server has not seen. */
  replace(entry) {
    this.#put(entry);
    this.#showFields();
    this.#fire("redraw");
  }

  #put(entry) {
    const [{ proposed }, { editable }] = [this.#document, this];
    for (const cell of this.fields)
      cell.load(entry.fields[cell.path], proposed.fields[cell.path], editable);
    for (const cell of this.ledger)
      cell.load(entry.ledger[cell.path], this.#suggestion(cell), editable);
    for (const [name, list] of Object.entries(this.lists))
      list.load(entry[name], proposed[name], editable);
    for (const cell of this.fields)
      cell.holder.classList.toggle("long", cell.content.text.length > MAX_SHORT);
    this.#before = this.focused?.content;
  }

  #suggestion(cell) {
    const value = this.#suggestedLedger[cell.path];
    return value ? { value, suggested: true } : undefined;
  }

  /** What each cell holds and is called now, by which a late answer finds the cells it is about. */
  snapshot() {
    return this.cells.map((cell) => ({ cell, path: cell.path, content: cell.content }));
  }

  /** Show what the server made of a snapshot. */
  judge(verdict, snapshot) {
    const mismatches = new Map();
    for (const mismatch of verdict.sums) {
      // One wrong sum over a whole column should not paint every row.
      const paths = mismatch.fields.length > 4 ? mismatch.fields.slice(-1) : mismatch.fields;
      for (const path of paths)
        if (!mismatch.hint || !mismatches.has(path)) mismatches.set(path, mismatch);
    }
    const flags = verdict.flags.filter((flag) => flag.needs_confirmation && flag.code !== "sums");
    for (const { cell, path, content } of snapshot) {
      if (cell.content !== content) continue;
      const [value, problem] = [verdict.values[path], verdict.errors[path]];
      const flag = flags.find(({ fields }) => fields.includes(path));
      cell.judge({ value, problem, mismatch: mismatches.get(path), flag });
    }
    this.#followSupplier(verdict.suggested_ledger);
    this.#showParty("seller", verdict.supplier, "Known supplier", "New supplier");
    this.#showParty("buyer", verdict.company, "Our company", "");
    this.#showFields();
    this.#showNotes();
    for (const list of Object.values(this.lists)) list.showGist();
    this.#fire("redraw");
  }

  /** Ledger codes follow a change of supplier, except those that the clerk has typed. */
  #followSupplier(suggested) {
    this.#suggestedLedger = suggested;
    for (const cell of this.ledger) {
      const [untouched, suggestion] = [!cell.isCorrected, this.#suggestion(cell)];
      const differs = suggestion?.value !== cell.proposed?.value;
      cell.proposed = suggestion;
      if (untouched && differs && cell.editable) cell.fill(suggestion?.value);
      cell.draw();
    }
  }

  #showParty(role, party, known, unknown) {
    const named = !this.field(`${role}_name`).isEmpty;
    const textContent = party ? known : named ? unknown : "";
    Object.assign(byId(`${role}-aside`), { textContent, title: party?.name ?? "" });
    byId(`${role}-aside`).classList.toggle("known", Boolean(party));
  }

  /** Problems stand under their part of the form; wrong sums stay in view, above the totals. */
  #showNotes() {
    const notes = new Map(
      Array.from(this.element.querySelectorAll(".part"), (part) => [part, new Map()]),
    );
    for (const cell of this.cells) {
      const { problem, mismatch } = cell;
      if (!problem && !mismatch) continue;
      const part = cell.element.closest(".part");
      if (cell.state === "invalid" && problem.code !== "required") {
        notes.get(part).set(`${cell.caption}: ${problem.message}`, "invalid");
      }
      if (mismatch && !mismatch.hint) notes.get(byId("totals")).set(mismatch.message, "mismatch");
      else if (mismatch && cell.list) notes.get(part).set(mismatch.message, "remark");
    }
    for (const [part, messages] of notes) {
      const items = Array.from(messages, ([text, className]) => element("li", { className }, text));
      update(part.querySelector(".notes"), items);
    }
  }

  /** A rare field shows when it is asked for, or once it has had a value. */
  #showFields() {
    const isCreditNote = this.field("document_type").value === "credit_note";
    for (const cell of this.fields) {
      const inUse = !cell.isEmpty || cell.proposed || cell.problem || cell === this.focused;
      const wanted =
        cell.holder.closest(".expanded") || (isCreditNote && cell.path === "original_invoice");
      cell.holder.hidden = Boolean(cell.field.rare && !inUse && !wanted);
    }
    for (const part of this.element.querySelectorAll(".part:not(.list)")) {
      const offersMore = part.matches(".expanded, :has(.field[hidden])");
      part.querySelector(".more").hidden = !offersMore;
    }
  }

  #expand(parts, expanded) {
    for (const part of parts) {
      part.classList.toggle("expanded", expanded);
      const more = part.querySelector(".more");
      Object.assign(more, { ariaExpanded: expanded, textContent: expanded ? "Fewer" : "More" });
    }
    this.#showFields();
    for (const list of Object.values(this.lists)) list.showColumns();
  }

  toggleRareFields() {
    const parts = this.element.querySelectorAll(".part");
    this.#expand(parts, !parts[0].classList.contains("expanded"));
  }

  /** Start at the first value that needs a look. With none, no field is open to a stray key or click. */
  begin() {
    byId("parts").scrollTo(0, 0);
    (this.cells.find((cell) => cell.needsLook) ?? byId("parts")).focus();
    this.#fire("redraw");
  }

  /** Reload the form under a clerk who may be in the middle of a word. */
  keepingCursor(reload) {
    const { path, input } = this.focused ?? {};
    const [text, start, end] = [input?.value, input?.selectionStart, input?.selectionEnd];
    reload();
    const cell = this.cells.find((each) => each.path === path);
    cell?.focus();
    if (cell?.takesText && cell.input.value === text) cell.input.setSelectionRange(start, end);
  }

  /** Take the focused value as seen, and go to the next that needs a look. Says if there was one. */
  advance() {
    const { cells, focused } = this;
    if (focused) {
      focused.checked = true;
      focused.draw();
    }
    const index = cells.indexOf(focused);
    const around = [...cells.slice(index + 1), ...cells.slice(0, Math.max(index, 0))];
    const next = around.find((cell) => cell.needsLook);
    next?.focus();
    return Boolean(next);
  }

  /** Put back what the focused cell held when the cursor came to it. */
  revert() {
    const cell = this.focused;
    if (cell?.editable && cell.content !== this.#before) cell.fill(this.#before);
  }
}
