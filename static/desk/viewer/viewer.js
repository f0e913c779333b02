import { byId, clamp } from "../dom.js";
import { Paper } from "./paper.js";

const ZOOMS = [0.25, 0.33, 0.5, 0.67, 0.8, 1, 1.25, 1.5, 2, 3, 4];
// The room around the pages, as in viewer.css.
const MARGIN = 16;

/** The left pane: shows one paper, draws the pages near the screen and has the next paper ready. */
export class Viewer {
  scroller = byId("pages");
  #pageNumber = byId("page-number");
  #paper;
  #upcoming;
  #zoom = 1;
  #rotation = 0;
  #marks = [];
  #wanted;
  #near = new Set();
  #nearness = new IntersectionObserver((entries) => this.#drawNear(entries), {
    root: this.scroller,
    rootMargin: "100%",
  });

  constructor() {
    new ResizeObserver(() => this.#layOut()).observe(this.scroller);
    this.scroller.addEventListener("scroll", () => this.#showPageNumber());
    this.#pageNumber.addEventListener("change", () =>
      this.goToPage(parseInt(this.#pageNumber.value)),
    );
  }

  get pages() {
    return this.#paper?.pages ?? [];
  }

  get #view() {
    const width = Math.max(this.scroller.clientWidth - 2 * MARGIN, 100);
    return { width, zoom: this.#zoom, rotation: this.#rotation };
  }

  get shown() {
    return Promise.resolve(this.#paper?.opened);
  }

  /** The page at the middle of the pane. */
  get #current() {
    const { top, height } = this.scroller.getBoundingClientRect();
    const reaches = (page) => page.element.getBoundingClientRect().bottom >= top + height / 2;
    return this.scroller.scrollTop
      ? (this.pages.find(reaches) ?? this.pages.at(-1))
      : this.pages[0];
  }

  /** `again` reads the file anew although it is already shown. */
  async show(url, { again = false } = {}) {
    if (this.#paper?.url === url && !again) return;
    this.close();
    this.#rotation = 0;
    this.prefetch(url);
    const paper = (this.#paper = this.#upcoming);
    this.#upcoming = undefined;
    this.scroller.replaceChildren(paper.element);
    this.scroller.scrollTo(0, 0);
    await paper.opened;
    if (paper !== this.#paper) return;
    byId("unshowable").hidden = !paper.failed;
    byId("page-count").textContent = this.pages.length;
    this.#layOut();
    this.mark(this.#marks);
    for (const page of this.pages) this.#nearness.observe(page.element);
    this.scroller.dataset.shows = url;
  }

  prefetch(url) {
    if (this.#upcoming?.url === url && !this.#upcoming.failed) return;
    this.#upcoming?.close();
    this.#upcoming = new Paper(url, { ...this.#view, rotation: 0 });
  }

  close() {
    this.#nearness.disconnect();
    this.#near.clear();
    this.#paper?.close();
    this.#paper = undefined;
    this.scroller.replaceChildren();
    delete this.scroller.dataset.shows;
    byId("unshowable").hidden = true;
  }

  #drawNear(entries) {
    for (const { target, isIntersecting } of entries) {
      const page = this.pages[target.dataset.number - 1];
      if (page?.element !== target) continue;
      this.#near[isIntersecting ? "add" : "delete"](page);
      if (isIntersecting) this.#draw(page);
      else page.erase();
    }
  }

  #draw(page) {
    // A damaged page must not stop the others, and neither is closing a paper midway an error.
    page.draw().catch(() => page.element.classList.add("damaged"));
  }

  /** Size all pages anew, keeping the middle of the pane on the same spot. */
  #layOut() {
    const { scroller } = this;
    const [view, wasAtTop] = [this.#view, scroller.scrollTop === 0];
    const across = (scroller.scrollLeft + scroller.clientWidth / 2) / scroller.scrollWidth;
    const down = (scroller.scrollTop + scroller.clientHeight / 2) / scroller.scrollHeight;
    for (const page of this.pages) page.layOut(view);
    scroller.scrollLeft = across * scroller.scrollWidth - scroller.clientWidth / 2;
    if (!wasAtTop) scroller.scrollTop = down * scroller.scrollHeight - scroller.clientHeight / 2;
    for (const page of this.#near) this.#draw(page);
    byId("zoom-level").textContent = `${Math.round(this.#zoom * 100)}%`;
    this.#showPageNumber();
  }

  #showPageNumber() {
    this.#pageNumber.value = this.#current?.number ?? "";
  }

  /** Each mark has a `page` number, a `box` and a `kind`. */
  mark(marks) {
    this.#marks = marks;
    const byPage = Map.groupBy(marks, (mark) => mark.page);
    for (const page of this.pages) page.mark(byPage.get(page.number) ?? []);
  }

  /** Scroll to a source (`page` and `box`), unless it is in plain view already. */
  async reveal(source) {
    this.#wanted = source;
    if (!source) return;
    await this.shown;
    const page = this.pages[source.page - 1];
    const loaded = await page?.load().catch(() => null);
    if (!loaded || source !== this.#wanted) return;
    const [box, pane] = [page.locate(source.box), this.scroller.getBoundingClientRect()];
    const shift = (start, end, paneStart, paneEnd) =>
      start < paneStart + MARGIN || end > paneEnd - 2 * MARGIN
        ? (start + end - paneStart - paneEnd) / 2
        : 0;
    this.scroller.scrollBy(
      shift(box.left, box.right, pane.left, pane.right),
      shift(box.top, box.bottom, pane.top, pane.bottom),
    );
  }

  goToPage(number) {
    this.pages[clamp(number, 1, this.pages.length) - 1]?.element.scrollIntoView();
    this.#showPageNumber();
  }

  turnPage(step) {
    this.goToPage(Number(this.#pageNumber.value) + step);
  }

  scroll(direction) {
    this.scroller.scrollBy(0, direction * 0.85 * this.scroller.clientHeight);
  }

  zoom(direction) {
    const further = (zoom) => (zoom - this.#zoom) * direction > 0.01;
    this.#zoom = (direction > 0 ? ZOOMS.find(further) : ZOOMS.findLast(further)) ?? this.#zoom;
    this.#layOut();
  }

  /** Switch between the page's width and the whole page. */
  fit() {
    const page = this.#current;
    if (!page) return;
    const whole = (this.scroller.clientHeight - 2 * MARGIN) / page.element.offsetHeight;
    this.#zoom = this.#zoom === 1 ? Math.min(whole, 1) : 1;
    this.#layOut();
    this.goToPage(page.number);
  }

  rotate() {
    const page = this.#current;
    this.#rotation = (this.#rotation + 90) % 360;
    this.#layOut();
    this.goToPage(page?.number);
  }
}
