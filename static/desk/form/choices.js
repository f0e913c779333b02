import { byId, element } from "../dom.js";
import { spelled } from "./hint.js";

/** The pop-up with a cell's runners-up, or with the readings of an ambiguous text. */
export class Choices {
  #list = byId("choices");
  #cell;
  #options = [];
  #index = 0;

  /** `onMove` hears when `current` has changed. */
  constructor(form, onMove) {
    this.onMove = onMove;
    form.addEventListener("edit", () => this.close());
    form.element.addEventListener("focusout", () => this.close());
    this.#list.addEventListener("mousedown", (event) => {
      event.preventDefault();
      const index = [...this.#list.children].indexOf(event.target.closest("li"));
      if (index >= 0) this.#take(this.#options[index]);
    });
  }

  get current() {
    return this.#cell && this.#options[this.#index];
  }

  open(cell) {
    if (!cell?.editable || cell.alternatives.length === 0) return;
    [this.#cell, this.#options] = [cell, cell.alternatives];
    this.#list.replaceChildren(...this.#options.map((option, index) => this.#item(option, index)));
    this.#list.hidden = false;
    const { left, top, bottom, width } = cell.element.getBoundingClientRect();
    this.#list.style.minWidth = `${width}px`;
    const { offsetWidth, offsetHeight } = this.#list;
    this.#list.style.left = `${Math.min(left, innerWidth - offsetWidth - 8)}px`;
    this.#list.style.top = `${bottom + offsetHeight + 8 < innerHeight ? bottom + 2 : top - offsetHeight - 2}px`;
    cell.input.setAttribute("aria-controls", this.#list.id);
    this.#moveTo(0);
  }

  #item({ value, confidence }, index) {
    const likelihood = confidence === undefined ? "" : `${Math.round(confidence * 100)}%`;
    const parts = [
      element("span", {}, spelled(this.#cell.field, value)),
      element("small", {}, likelihood),
    ];
    return element("li", { id: `choice-${index}`, role: "option" }, ...parts);
  }

  #moveTo(index) {
    this.#index = (index + this.#options.length) % this.#options.length;
    for (const [each, item] of [...this.#list.children].entries())
      item.ariaSelected = each === this.#index;
    this.#cell.input.setAttribute("aria-activedescendant", `choice-${this.#index}`);
    this.onMove();
  }

  #take({ value, page, box }) {
    this.#cell.fill({ text: value, exact: true, page, box });
  }

  /** Says whether the key was for the pop-up. */
  press(key) {
    if (!this.#cell) return false;
    const action = {
      ArrowDown: () => this.#moveTo(this.#index + 1),
      ArrowUp: () => this.#moveTo(this.#index - 1),
      Enter: () => this.#take(this.current),
      Escape: () => this.close(),
    }[key];
    action?.();
    return Boolean(action);
  }

  close() {
    if (!this.#cell) return;
    for (const name of ["aria-controls", "aria-activedescendant"])
      this.#cell.input.removeAttribute(name);
    this.#cell = undefined;
    this.#list.hidden = true;
    this.onMove();
  }
}
