import { changesBetween } from "./changes.js";
import { byId } from "./dom.js";
import { command, inTurn, Unreachable } from "./server.js";

const TYPING_PAUSE_MS = 150;
const RETRY_MS = 3000;

/**
 * Saves one document's form as the clerk types. Until the server has a change, the browser keeps
 * it, so that neither a reload nor a lost connection takes it away.
 */
export class Draft {
  /** Set while the clerk has to choose between their changes and someone else's. */
  disputed = false;
  #timer;
  #closed = false;

  /** The form must show the document. `onRefused` gets the server's answer. */
  constructor({ document, form, user, onVerdict, onRefused }) {
    Object.assign(this, { document, form, onVerdict, onRefused });
    this.key = `cloudscan-draft:${user}:${document.id}:${document.history[0]?.at}`;
    this.revision = document.revision;
    this.saved = form.entry;
    say(document.has_draft && document.status === "review" ? "Draft saved" : "");
  }

  /** The `changes` that never reached the server, and the `revision` that they were made on. */
  get kept() {
    return JSON.parse(localStorage.getItem(this.key));
  }

  get changes() {
    return changesBetween(this.saved, this.form.entry);
  }

  forget() {
    localStorage.removeItem(this.key);
  }

  #keep() {
    const { changes } = this;
    // A disputed change has no revision, so that a reload does not settle the dispute.
    const revision = this.disputed ? null : this.revision;
    if (changes.length === 0) this.forget();
    else localStorage.setItem(this.key, JSON.stringify({ changes, revision }));
  }

  edited() {
    this.#saveAfter(TYPING_PAUSE_MS);
    say(this.disputed ? "Not saved" : "Saving…");
    this.#keep();
  }

  #saveAfter(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), delay);
  }

  /** Send what is waiting, without waiting for a pause. */
  flush() {
    return inTurn(() => this.save()).catch((error) => {
      if (!(error instanceof Unreachable)) throw error;
      if (this.#closed) return;
      say(`${error.message} Your changes are kept here.`, { trouble: true });
      this.#saveAfter(RETRY_MS);
    });
  }

  /** To be called in turn. Says whether the server went along. */
  async save() {
    if (this.#timer === undefined || this.#closed || this.disputed) return true;
    const [timer, entry, snapshot] = [this.#timer, this.form.entry, this.form.snapshot()];
    const answer = await command(this.document, "save", { entry, revision: this.revision });
    if (this.#closed) return false;
    if (answer.error) {
      say("Not saved", { trouble: true });
      await this.onRefused(answer);
      return false;
    }
    [this.saved, this.revision] = [entry, answer.revision];
    this.#keep();
    if (timer === this.#timer) {
      clearTimeout(timer);
      this.#timer = undefined;
      say("Draft saved");
    }
    this.onVerdict(answer, snapshot);
    return true;
  }

  close() {
    this.#closed = true;
    clearTimeout(this.#timer);
  }
}

function say(textContent, { trouble = false } = {}) {
  Object.assign(byId("saving"), {
    textContent,
    title: textContent,
    className: trouble ? "trouble" : "muted",
  });
}
