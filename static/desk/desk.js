import { changesBetween, withChanges } from "./changes.js";
import { ask, confirmFlags, showHistory } from "./dialogs.js";
import { byId } from "./dom.js";
import { Draft } from "./draft.js";
import {
  hideConflict,
  showColleague,
  showConflict,
  showFlags,
  showStanding,
  toast,
} from "./notices.js";
import { Presence } from "./presence.js";
import { command, inTurn, Unreachable } from "./server.js";

const CHANGED = "This invoice was changed elsewhere while you had it open.";

/** The open document, and what the clerk does with it. */
export class Desk {
  document;
  draft;
  #busy = false;
  #undoable;

  constructor({ form, viewer, user, urls }) {
    Object.assign(this, { form, viewer, user, urls });
    this.presence = new Presence(this, viewer, urls.count);
    form.addEventListener("edit", () => this.draft.edited());
    addEventListener("online", () => this.draft?.flush());
  }

  /** Put a document on the desk, or say that there is none left. */
  open(document) {
    this.#show(document);
    if (document?.status === "review") this.form.begin();
    else if (document) byId(document.status === "failed" ? "key" : "go-on").focus();
    else byId("finished").querySelector("h1").focus();
    // The next invoice is fetched only once this one has had the browser to itself.
    this.viewer.shown.then(() => this.presence.renew());
  }

  #show(shown, message = CHANGED) {
    const before = this.document;
    this.draft?.close();
    [this.document, this.draft] = [shown, undefined];
    byId("desk").hidden = !shown;
    byId("finished").hidden = Boolean(shown);
    history.replaceState(null, "", shown?.urls.page ?? this.urls.next);
    document.title = `${shown?.name ?? "Review"} · CloudScan`;
    if (!shown) return this.viewer.close();

    const isSame = before?.id === shown.id;
    this.viewer.show(shown.urls.paper, {
      again: isSame && before.pages.length !== shown.pages.length,
    });
    if (!isSame) showColleague(null);
    showFrame(shown);
    this.form.load(shown);
    this.draft = new Draft({
      document: shown,
      form: this.form,
      user: this.user,
      onVerdict: (verdict, snapshot) => {
        this.form.judge(verdict, snapshot);
        showFlags(verdict.flags);
      },
      onRefused: (answer) => this.#refused(answer),
    });
    this.#recover(message);
  }

  /** Bring back what was typed and never saved. If it is outdated, the clerk decides. */
  #recover(message) {
    const { draft, form, document } = this;
    const { kept, saved } = draft;
    const mine = withChanges(saved, kept?.changes ?? []);
    const changes = changesBetween(saved, mine);
    if (changes.length === 0) return draft.forget();
    const canKeep = document.status === "review";
    draft.disputed = !canKeep || kept.revision !== document.revision;
    if (canKeep) {
      form.replace(mine);
      draft.edited();
    }
    if (!draft.disputed) return;
    const differences = changes.map(({ section, name, value }) => ({
      caption: form.captionOf(name ?? section),
      saved: name ? saved[section][name] : saved[section],
      mine: value,
    }));
    showConflict({ message, differences, canKeep });
  }

  /** Show the document as it now is on the server. To be called in turn. */
  async catchUp(message) {
    const wasWaiting = byId("form").hidden;
    const answer = await command(this.document, "look");
    if (answer.error) return toast(answer.error.message, { trouble: true });
    if (wasWaiting) return this.open(answer.document);
    const before = this.form.entry;
    this.form.keepingCursor(() => this.#show(answer.document, message));
    const differs = changesBetween(before, this.form.entry).length > 0;
    if (!this.draft.disputed && (message || differs))
      toast(`${message ?? CHANGED} This is how it stands now.`);
  }

  async #refused({ error, errors }) {
    if (["stale", "wrong_state"].includes(error.code)) return this.catchUp(error.message);
    toast(error.message, { trouble: true });
    this.form.cells.find((cell) => errors?.[cell.path])?.focus();
  }

  /** Run one action at a time, and only on a document with one of the statuses. */
  async #act(statuses, action) {
    if (this.#busy || (statuses && !statuses.includes(this.document?.status))) return;
    this.#busy = true;
    try {
      await action();
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      toast(error.message, { trouble: true });
    } finally {
      this.#busy = false;
    }
  }

  /**
   * Send a command and open the document in its answer. `seen` is the draft that the clerk had in
   * view: if someone else's change has replaced it since, nothing is sent.
   */
  #send(name, body = {}, seen = this.draft) {
    return inTurn(async () => {
      if (seen !== this.draft) toast(`${CHANGED} Look it over and try again.`, { trouble: true });
      if (seen !== this.draft || !(await seen.save())) return {};
      const answer = await command(this.document, name, {
        ...body,
        entry: this.form.entry,
        revision: seen.revision,
      });
      if (!answer.error) this.open(answer.document);
      else if (answer.error.code !== "unconfirmed") await this.#refused(answer);
      return { ...answer, done: !answer.error };
    });
  }

  /** Leave the document by a command, with what `question` asks of the clerk. */
  async #proceed(name, report, question = () => ({})) {
    const { document, draft } = this;
    const body = await question();
    if (!body) return;
    const [number, sender] = ["number", "seller_name"].map(
      (each) => this.form.field(each).input.value,
    );
    let answer = await this.#send(name, body, draft);
    while (answer.error?.code === "unconfirmed") {
      const confirmed = await confirmFlags(answer.flags);
      if (!confirmed) return;
      body.confirm = [...(body.confirm ?? []), ...confirmed];
      answer = await this.#send(name, body, draft);
    }
    if (!answer.done) return;
    const undoable = ["accept", "reject"].includes(name);
    if (undoable) {
      draft.forget();
      this.#undoable = { ...document, revision: answer.revision };
    }
    toast(`${report} ${number && sender ? `${number} from ${sender}` : document.name}`, {
      undoable,
    });
  }

  accept() {
    if (this.draft?.disputed) return byId("conflict").querySelector("button").focus();
    this.#act(["review"], () => this.#proceed("accept", "Accepted"));
  }

  reject() {
    const voidIt = async () => {
      const body = await ask("reject");
      if (body) await this.#send("void", body);
    };
    if (this.document?.status === "accepted") return this.#act(null, voidIt);
    this.#act(["review", "failed"], () => this.#proceed("reject", "Rejected", () => ask("reject")));
  }

  hold() {
    this.#act(["review"], () => this.#proceed("hold", "On hold:", () => ask("hold")));
  }

  skip() {
    this.#act(["review"], () => this.#proceed("skip", "Skipped"));
  }

  /** A button that leaves the same document on the desk. */
  change(name) {
    if (name === "keep" || name === "discard") return this.#settle(name === "keep");
    this.#act(null, () => this.#send(name === "reopen" ? "undo" : name));
  }

  #settle(keep) {
    if (keep) {
      hideConflict();
      this.draft.disputed = false;
      this.draft.edited();
      this.form.begin();
    } else {
      this.draft.forget();
      this.open(this.document);
    }
  }

  showHistory() {
    const look = async () => {
      await this.draft.save();
      showHistory((await command(this.document, "look")).document.history);
    };
    if (this.document) this.#act(null, () => inTurn(look));
  }

  undoLast() {
    const undo = async () => {
      await this.draft?.save();
      const last = this.#undoable;
      const answer = await command(last, "undo", { revision: last.revision });
      this.#undoable = undefined;
      if (answer.error) return toast(answer.error.message, { trouble: true });
      await this.presence.leave();
      this.open(answer.document);
      toast(`${last.name} is back for review`);
    };
    if (this.#undoable) this.#act(null, () => inTurn(undo));
  }
}

function showFrame(shown) {
  const { name, status, urls } = shown;
  Object.assign(byId("file-name"), { textContent: name, title: name });
  for (const link of ["original", "highlighted", "split", "ubl", "csv"])
    byId(link).href = urls[link];
  byId("split").hidden = !shown.can_split;
  for (const each of document.querySelectorAll("[data-when]"))
    each.hidden = !each.dataset.when.includes(status);
  byId("form").hidden = ["queued", "reading", "failed"].includes(status);
  hideConflict();
  showStanding(shown);
  showFlags(shown.flags);
}
