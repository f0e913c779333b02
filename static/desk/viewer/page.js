import { element } from "../dom.js";
import { get, ignoreUnreachable } from "../server.js";
import { place, turned } from "./boxes.js";
import { wordElements } from "./words.js";

const MAX_CANVAS_PIXELS = 16_000_000;
// Drawn pixel for pixel on a plain screen, small print comes out ragged.
const MIN_PIXEL_RATIO = 2;
// On a large screen, an upright page as wide as the pane would show only its letterhead.
const MAX_UPRIGHT_WIDTH = 920;

/** One page: its picture, its words and the marks on them. It holds none of them until drawn. */
export class Page {
  /** The upright page's width over its height; a guess until the page is loaded. */
  aspect = Math.SQRT1_2;
  #turn = 0;
  #lines = null;
  #marks = [];
  #view;
  #loading;
  #drawing;
  #rendering;
  #canvas = element("canvas", { width: 0, height: 0 });
  #markLayer = element("div", { className: "marks" });
  #wordLayer = element("div", { className: "words" });
  #sheet = element("div", { className: "sheet" }, this.#canvas, this.#markLayer, this.#wordLayer);

  constructor(pdf, number, url) {
    Object.assign(this, { pdf, number, url });
    this.element = element("div", { className: "page" }, this.#sheet);
    this.element.dataset.number = number;
  }

  get words() {
    return this.#lines?.flat() ?? [];
  }

  /** Learn the page's size, its words and which way is up. */
  load() {
    return (this.#loading ??= this.#load());
  }

  async #load() {
    const [source, text] = await Promise.all([
      this.pdf.getPage(this.number),
      get(this.url).catch(ignoreUnreachable),
    ]);
    // Without a connection the page shows bare, and asks for its words when it is next drawn.
    if (text) [this.#turn, this.#lines] = [text.turn, text.lines];
    else this.#loading = undefined;
    const { width, height } = this.#viewport(source, 1);
    this.aspect = width / height;
    this.layOut(this.#view);
    return source;
  }

  #viewport(source, scale) {
    return source.getViewport({ scale, rotation: source.rotate + this.#turn });
  }

  /** Size the page for a view: the pane's `width`, a `zoom` and the clerk's `rotation`. */
  layOut(view) {
    this.#view = view;
    const sideways = view.rotation % 180 !== 0;
    const aspect = sideways ? 1 / this.aspect : this.aspect;
    const fitted = aspect < 1 ? Math.min(view.width, MAX_UPRIGHT_WIDTH) : view.width;
    const width = Math.round(fitted * view.zoom);
    const height = Math.round(width / aspect);
    this.sheetWidth = sideways ? height : width;
    Object.assign(this.element.style, { width: `${width}px`, height: `${height}px` });
    this.element.dataset.rotation = view.rotation;
  }

  /** Draw the page, unless it is already drawn at this size. */
  async draw() {
    const drawing = (this.#drawing = {});
    const source = await this.load();
    if (drawing !== this.#drawing) return;
    if (this.#lines && !this.#wordLayer.firstChild) {
      this.#wordLayer.append(...wordElements(this.#lines, this.#turn, this.aspect));
    }
    this.#drawMarks();
    const widest = Math.sqrt(MAX_CANVAS_PIXELS * this.aspect);
    const width = Math.round(
      Math.min(this.sheetWidth * Math.max(devicePixelRatio, MIN_PIXEL_RATIO), widest),
    );
    if (this.#rendering?.width !== width) await this.#render(source, width);
  }

  async #render(source, width) {
    this.#rendering?.task.cancel();
    const viewport = this.#viewport(source, width / this.#viewport(source, 1).width);
    // The old picture stays until the new one is done, so that zooming does not flicker.
    const canvas = element("canvas", { width, height: Math.round(viewport.height) });
    this.#rendering = { width, source, task: source.render({ canvas, viewport }) };
    try {
      await this.#rendering.task.promise;
    } catch (error) {
      if (error.name === "RenderingCancelledException") return;
      throw error;
    }
    this.#canvas.replaceWith(canvas);
    this.#canvas = canvas;
    this.element.classList.add("drawn");
  }

  /** Give back the memory of a page that has left the screen. */
  erase() {
    this.#rendering?.task.cancel();
    this.#rendering?.source.cleanup();
    this.#drawing = this.#rendering = undefined;
    this.#canvas.width = this.#canvas.height = 0;
    this.#wordLayer.replaceChildren();
    this.element.classList.remove("drawn");
  }

  /** Each mark has a `box`, and a `kind` that says how it looks. */
  mark(marks) {
    this.#marks = marks;
    if (this.#drawing) this.#drawMarks();
  }

  #drawMarks() {
    const draw = ({ box, kind }) =>
      place(element("div", { className: `mark ${kind}` }), turned(box, this.#turn));
    this.#markLayer.replaceChildren(...this.#marks.map(draw));
  }

  /** Where a box of this page is on the screen. */
  locate(box) {
    const [left, top, right, bottom] = turned(box, (this.#turn + this.#view.rotation) % 360);
    const { x, y, width, height } = this.element.getBoundingClientRect();
    return new DOMRect(
      x + left * width,
      y + top * height,
      (right - left) * width,
      (bottom - top) * height,
    );
  }
}
