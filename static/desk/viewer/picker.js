import { byId } from "../dom.js";
import { get, ignoreUnreachable, inTurn } from "../server.js";
import { around } from "./boxes.js";

// A pointer that moved fewer pixels than this has clicked.
const DRAG_PIXELS = 4;

/** Whether a dragged range takes a word along one axis: by half of the shorter of the two. */
function takes(from, to, start, end) {
  return Math.min(to, end) - Math.max(from, start) >= Math.min(to - from, end - start) / 2;
}

/** Fills the field that has the cursor from the words that the clerk clicks or drags over. */
export class Picker {
  #band = byId("band");
  #toggle = byId("select-text");

  constructor(viewer, form) {
    Object.assign(this, { viewer, form });
    viewer.scroller.addEventListener("mousedown", (event) => this.#start(event));
    viewer.scroller.addEventListener("mouseover", () => this.#showMode());
    viewer.scroller.addEventListener("click", (event) => this.#goToCell(event));
  }

  /** The cell to fill. With none, the mouse selects text as on any page. */
  get #target() {
    const cell = this.form.focused;
    return cell?.takesText && cell.editable && !this.#selecting ? cell : null;
  }

  get #selecting() {
    return this.#toggle.ariaPressed === "true";
  }

  #showMode() {
    this.viewer.scroller.classList.toggle("picking", Boolean(this.#target));
  }

  toggleSelecting() {
    this.#toggle.ariaPressed = !this.#selecting;
    this.#showMode();
  }

  /** With no cell to fill, a click on a marked value goes to its cell. */
  #goToCell({ x, y }) {
    if (this.#target || this.#selecting || !getSelection().isCollapsed) return;
    const isClicked = ({ source }) => {
      const box = this.viewer.pages[source?.page - 1]?.locate(source.box);
      return box && box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
    };
    this.form.cells.find(isClicked)?.focus();
  }

  #start(down) {
    const cell = this.#target;
    const page = this.viewer.pages[down.target.closest(".page")?.dataset.number - 1];
    if (!cell || !page || down.button !== 0) return;
    // The cursor stays in the field.
    down.preventDefault();
    const words = [...page.element.querySelectorAll(".word")];
    const origin = page.element.getBoundingClientRect();
    let dragged = null;

    const move = (event) => {
      // The page may be scrolled during the drag.
      const now = page.element.getBoundingClientRect();
      const [x, y] = [down.x + now.x - origin.x, down.y + now.y - origin.y];
      const band = new DOMRect(x, y, event.x - x, event.y - y);
      if (!dragged && Math.hypot(band.width, band.height) < DRAG_PIXELS) return;
      dragged = page.words
        .map((word) => page.locate(word.box))
        .flatMap((box, index) => {
          const taken = box.right > band.left && box.left < band.right;
          return taken && takes(band.top, band.bottom, box.top, box.bottom) ? [index] : [];
        });
      this.#showDrag(band, words, dragged);
    };
    const finish = ({ shiftKey }) => {
      removeEventListener("mousemove", move);
      this.#showDrag(null, words, []);
      // In turn, so that an accept right after the click has the value.
      inTurn(async () => {
        const indexes = dragged ?? (await this.#clicked(page, down.target.closest(".word"), cell));
        if (indexes.length > 0 && this.viewer.pages.includes(page))
          this.#fill(cell, page, indexes, shiftKey);
      });
    };
    addEventListener("mousemove", move);
    addEventListener("mouseup", finish, { once: true });
  }

  #fill(cell, page, indexes, appending) {
    const picked = indexes.map((index) => page.words[index]);
    const text = picked.map((word) => word.text).join(" ");
    const boxes = picked.map((word) => word.box);
    if (appending && cell.content.page === page.number) boxes.push(cell.content.box);
    cell.fill({
      text: appending ? `${cell.input.value} ${text}` : text,
      page: page.number,
      box: around(boxes),
    });
  }

  #showDrag(band, words, indexes) {
    this.#band.hidden = !band;
    if (band) {
      const [width, height] = [Math.abs(band.width), Math.abs(band.height)];
      const pixels = { left: band.left, top: band.top, width, height };
      for (const [name, size] of Object.entries(pixels)) this.#band.style[name] = `${size}px`;
    }
    const taken = new Set(indexes);
    words.forEach((word, index) => word.classList.toggle("taken", taken.has(index)));
  }

  /** A click on part of a date, an amount or an IBAN takes all of it. */
  async #clicked(page, word, cell) {
    if (!word) return [];
    const index = Number(word.dataset.index);
    const whole = await get(`${page.url}${index}/${cell.field.kind}/`).catch(ignoreUnreachable);
    return whole?.words ?? [index];
  }
}
