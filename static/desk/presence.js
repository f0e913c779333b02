import { byId, counted } from "./dom.js";
import { showColleague } from "./notices.js";
import { command, get, ignoreUnreachable, inTurn } from "./server.js";

const RENEW_MS = 20_000;
const WAITING_MS = 1000;
const IDLE_MS = 4000;

/** Keeps the clerk's claim on the open invoice and the next, and hears of changes by others. */
export class Presence {
  #timer;
  #upcoming = null;

  constructor(desk, viewer, countUrl) {
    Object.assign(this, { desk, viewer, countUrl });
    document.addEventListener("visibilitychange", () => this.renew());
    addEventListener("pagehide", () => this.leave());
  }

  /** A window that no one looks at lets its claims lapse. */
  async renew() {
    clearTimeout(this.#timer);
    if (document.hidden) return;
    await inTurn(() => (this.desk.document ? this.#stay() : this.#count())).catch(
      ignoreUnreachable,
    );
    const status = this.desk.document?.status;
    const delay = !status
      ? IDLE_MS
      : ["queued", "reading"].includes(status)
        ? WAITING_MS
        : RENEW_MS;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.renew(), delay);
  }

  async #stay() {
    const { desk } = this;
    const answer = await command(desk.document, "stay", { upcoming: this.#upcoming });
    if (answer.error) return;
    this.#upcoming = answer.upcoming?.id ?? null;
    if (answer.upcoming) this.viewer.prefetch(answer.upcoming.paper);
    showColleague(answer.colleague);
    byId("waiting").textContent = `${answer.waiting} in line`;
    if (answer.revision !== desk.draft.revision || answer.status !== desk.document.status)
      await desk.catchUp();
  }

  async #count() {
    const { waiting } = await get(this.countUrl);
    byId("look-again").hidden = waiting === 0;
    byId("finished-note").textContent = waiting
      ? `${counted(waiting, "invoice")} in line: skipped, new, or open at a colleague's desk.`
      : "New invoices can be uploaded in the inbox.";
  }

  leave(document = this.desk.document) {
    if (!document) return;
    const body = { upcoming: this.#upcoming };
    return command(document, "leave", body, { keepalive: true }).catch(ignoreUnreachable);
  }
}
