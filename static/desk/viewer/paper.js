import * as pdfjs from "../../vendor/pdfjs/legacy/build/pdf.min.mjs";
import { element } from "../dom.js";
import { Page } from "./page.js";

const vendored = (path) => new URL(`../../vendor/pdfjs/${path}`, import.meta.url).href;

pdfjs.GlobalWorkerOptions.workerSrc = vendored("legacy/build/pdf.worker.min.mjs");

const verbosity = pdfjs.VerbosityLevel.ERRORS;

// Only pdf.js's drawing layer is loaded. Its scripting sandbox is not, so a PDF's scripts never run.
const OPTIONS = {
  // Starting a worker takes longer than drawing an invoice, so all files share one.
  worker: new pdfjs.PDFWorker({ verbosity }),
  cMapUrl: vendored("cmaps/"),
  iccUrl: vendored("iccs/"),
  standardFontDataUrl: vendored("standard_fonts/"),
  wasmUrl: vendored("wasm/"),
  verbosity,
};

/** One document's file as a column of pages. It can be opened before it is put on the screen. */
export class Paper {
  pages = [];
  failed = false;
  element = element("div", { className: "paper" });
  #task;
  #closed = false;

  constructor(url, view) {
    this.url = url;
    /** Resolves once the first page is drawn, or the file has `failed` to open. */
    this.opened = this.#open(view).catch(() => {
      this.failed = true;
    });
  }

  async #open(view) {
    const response = await fetch(this.url, { redirect: "error" });
    if (response.status !== 200) throw new Error("There is no file to show.");
    const data = await response.arrayBuffer();
    if (this.#closed) throw new Error("Closed before it was opened.");
    this.#task = pdfjs.getDocument({ ...OPTIONS, data });
    const pdf = await this.#task.promise;
    const pages = Array.from(
      { length: pdf.numPages },
      (_, index) => new Page(pdf, index + 1, `${this.url}${index + 1}/`),
    );
    pages[0].layOut(view);
    await pages[0].draw();
    for (const page of pages) page.aspect = pages[0].aspect;
    this.pages = pages;
    this.element.append(...pages.map((page) => page.element));
  }

  close() {
    this.#closed = true;
    for (const page of this.pages) page.erase();
    this.#task?.destroy();
  }
}
