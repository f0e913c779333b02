import { element } from "../dom.js";

const NUMERIC = new Set(["amount", "quantity", "percent"]);
const QUESTIONED = new Set(["doubtful", "mismatch", "flagged"]);
const EMPTY = Object.freeze({ text: "" });

let count = 0;

/** One value in the form: what it holds, what the model proposed, and what the server made of it. */
export class Cell {
  /** `text`, with `exact` if it is canonical and `page` and `box` if it was taken from the page. */
  content = EMPTY;
  proposed;
  /** The canonical value, or the problem that keeps the text from having one. */
  value;
  problem;
  /** The wrong sum and the flag that it is part of. */
  mismatch;
  flag;
  /** The clerk has looked at it and moved on. */
  checked = false;
  #typing = false;

  /** `onChange` hears of every change that the clerk makes. */
  constructor(field, onChange) {
    Object.assign(this, { field, onChange });
    this.input = this.takesText
      ? element("input", { autocomplete: "off", spellcheck: false, maxLength: 5000 })
      : element("select", {}, new Option("", ""), ...options(field.choices));
    this.input.id = `cell-${count++}`;
    this.input.cell = this;
    this.element = element("div", { className: "cell" }, this.input);
    this.element.classList.toggle("numeric", NUMERIC.has(field.kind));
  }

  get takesText() {
    return this.field.kind !== "choice";
  }

  get editable() {
    return !this.input.readOnly;
  }

  get isEmpty() {
    return this.content.text.trim() === "";
  }

  /** Where to look on the page. While it is typed over, that is still where it was read. */
  get source() {
    if (this.content.box) return this.content;
    return this.proposed?.box && (this.#typing || !this.isEmpty) ? this.proposed : undefined;
  }

  get isCorrected() {
    return (this.value ?? this.content.text.trim()) !== (this.proposed?.value ?? "");
  }

  get state() {
    // Half a date is no mistake yet.
    if (this.problem && !this.#typing) return "invalid";
    if (this.mismatch && !this.mismatch.hint) return "mismatch";
    if (this.flag) return "flagged";
    if (this.isCorrected) return "corrected";
    if (this.editable && !this.checked && this.proposed?.confidence < this.field.doubt)
      return "doubtful";
    return this.proposed?.derived ? "derived" : "plain";
  }

  get needsLook() {
    return Boolean(this.problem) || (!this.checked && QUESTIONED.has(this.state));
  }

  /** Other values that it might have, each with the `page` and `box` where it stands. */
  get alternatives() {
    if (this.problem?.readings.length) {
      return this.problem.readings.map((value) => ({ ...this.content, value }));
    }
    const read = this.proposed ? [this.proposed, ...(this.proposed.runners_up ?? [])] : [];
    return read.filter(({ value }) => value !== (this.value ?? this.content.text));
  }

  load(content, proposed, editable) {
    Object.assign(this, { proposed, checked: false, mismatch: undefined, flag: undefined });
    this.input.readOnly = !editable;
    if (!this.takesText) this.input.disabled = !editable;
    this.#hold(content);
  }

  /** Put content in on the clerk's behalf. */
  fill(content) {
    this.#hold(content);
    this.onChange();
  }

  typed() {
    this.#hold({ text: this.input.value, exact: !this.takesText }, { typing: true });
    this.onChange();
  }

  left() {
    this.#typing = false;
    this.draw();
  }

  /** Take the server's verdict on the present content. */
  judge({ value, problem, mismatch, flag }) {
    Object.assign(this, { value, problem, mismatch, flag });
    this.draw();
  }

  #hold(content, { typing = false } = {}) {
    this.content = typeof content === "string" ? { text: content } : (content ?? EMPTY);
    this.value = this.content.exact ? this.content.text : undefined;
    this.problem = undefined;
    this.#typing = typing;
    this.draw();
  }

  draw() {
    const { input, state } = this;
    const shown = this.value ?? this.content.text;
    if (!this.#typing && input.value !== shown) {
      input.value = shown;
      if (input === document.activeElement) input.select?.();
    }
    if (this.element.dataset.state === state) return;
    this.element.dataset.state = state;
    input.ariaInvalid = state === "invalid" ? "true" : null;
    input.ariaDescription = state === "plain" ? null : state;
  }

  focus() {
    const folded = this.element.closest("details");
    if (folded) folded.open = true;
    this.input.focus();
    this.input.select?.();
  }
}

const options = (choices) =>
  Object.entries(choices).map(([value, caption]) => new Option(caption, value));

/** The filled ones among cells, by name, as the server takes them. */
export function contentsOf(cells) {
  const filled = cells.filter((cell) => !cell.isEmpty);
  return Object.fromEntries(filled.map((cell) => [cell.field.name, cell.content]));
}
