import { byId, element } from "../dom.js";
import { Cell, contentsOf } from "./cell.js";

// More line items than this start folded, which keeps the form in reach and quick to draw.
const MAX_UNFOLDED = 40;

const placeOf = (value) => (value.box ? `${value.page} ${value.box}` : null);

/** Line items, charges or taxes: a table whose rows are arrays of cells. */
export class List {
  rows = [];
  #editable = false;

  constructor(name, columns, onChange) {
    Object.assign(this, { name, columns, onChange });
    this.part = byId(`list-${name}`);
    this.body = this.part.querySelector("tbody");
    this.addButton = this.part.querySelector(".add");
    this.addButton.addEventListener("click", () => this.add());
    const heading = (column) =>
      element("th", { scope: "col", className: this.#classOf(column) }, column.caption);
    this.part.querySelector("thead tr").append(...columns.map(heading), element("td"));
  }

  #classOf({ name, kind }) {
    return `column-${name} kind-${kind}`;
  }

  get contents() {
    return this.rows.map(contentsOf);
  }

  load(contents, proposedRows, editable) {
    this.#editable = editable;
    this.addButton.hidden = !editable;
    // A draft may have gained or lost rows, so a row is known by where it stands on the page.
    const byPlace = new Map(
      proposedRows.flatMap(({ cells }) =>
        Object.values(cells).map((value) => [placeOf(value), cells]),
      ),
    );
    byPlace.delete(null);
    const proposalFor = (row, index) =>
      Object.values(row)
        .map((content) => byPlace.get(placeOf(content)))
        .find(Boolean) ??
      (contents.length === proposedRows.length ? proposedRows[index].cells : {});
    this.rows = contents.map((row, index) => this.#row(row, proposalFor(row, index)));
    this.body.replaceChildren(...this.rows.map((row) => row.element));
    const unfolded =
      this.name === "lines" && this.rows.length > 0 && this.rows.length <= MAX_UNFOLDED;
    this.part.querySelector("details").open = unfolded;
    this.#number();
  }

  #row(contents, proposed) {
    const row = this.columns.map((column) => new Cell(column, this.onChange));
    const holders = row.map((cell) => {
      Object.assign(cell, { list: this, row });
      cell.load(contents[cell.field.name], proposed[cell.field.name], this.#editable);
      return (cell.holder = element("td", { className: this.#classOf(cell.field) }, cell.element));
    });
    row.remover = element(
      "button",
      { className: "remove", tabIndex: -1, hidden: !this.#editable },
      "×",
    );
    row.remover.addEventListener("click", () => this.remove(row));
    row.element = element("tr", {}, ...holders, element("td", {}, row.remover));
    return row;
  }

  #number() {
    const { noun } = this.part.dataset;
    this.rows.forEach((row, index) => {
      row.remover.ariaLabel = row.remover.title = `Remove ${noun.toLowerCase()} ${index + 1}`;
      for (const cell of row) {
        cell.path = `${this.name}.${index}.${cell.field.name}`;
        cell.caption = cell.input.ariaLabel = `${noun} ${index + 1}: ${cell.field.caption}`;
        cell.input.name = cell.path;
      }
    });
    this.part.querySelector(".count").textContent = this.rows.length;
    this.part.querySelector("table").hidden = this.rows.length === 0;
    this.showColumns();
  }

  /** A folded list shows the gist of its first rows. */
  showGist() {
    const gist = (row) => {
      const { description, rate, amount } = Object.fromEntries(
        row.map((cell) => [cell.field.name, cell.input.value]),
      );
      return `${description ?? (rate && `${rate}%:`)} ${amount}`;
    };
    this.part.querySelector(".aside").textContent = this.rows.slice(0, 4).map(gist).join(" · ");
  }

  /** A rare column shows when it is asked for, or while any row has a value in it. */
  showColumns() {
    const all = this.part.classList.contains("expanded");
    const headings = this.part.querySelectorAll("th");
    this.columns.forEach((column, index) => {
      const inUse = (row) => !row[index].isEmpty || row[index].proposed;
      const hidden = column.rare && !all && !this.rows.some(inUse);
      headings[index].hidden = hidden;
      for (const row of this.rows) row[index].holder.hidden = hidden;
    });
    this.part.querySelector(".more").hidden =
      !all && ![...headings].some((heading) => heading.hidden);
  }

  add(after = this.rows.at(-1)) {
    if (!this.#editable) return;
    const row = this.#row({}, {});
    this.rows.splice(this.rows.indexOf(after) + 1, 0, row);
    if (after) after.element.after(row.element);
    else this.body.append(row.element);
    this.#number();
    this.onChange();
    this.focus(row);
  }

  focus(row = this.rows[0]) {
    row.find((cell) => !cell.holder.hidden).focus();
  }

  remove(row) {
    if (!this.#editable) return;
    const index = this.rows.indexOf(row);
    const column = row.findIndex((cell) => cell.input === document.activeElement);
    this.rows.splice(index, 1);
    const neighbour = (this.rows[index] ?? this.rows.at(-1))?.at(column);
    (neighbour ?? this.addButton).focus();
    row.element.remove();
    this.#number();
    this.onChange();
  }

  /** The cell above or below. */
  step(cell, direction) {
    this.rows[this.rows.indexOf(cell.row) + direction]?.[cell.row.indexOf(cell)].focus();
  }
}
