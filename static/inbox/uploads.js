// Each file goes in a request of its own, so that one that fails takes no other with it.

import { byId, counted, element } from "../desk/dom.js";

const AT_ONCE = 3;
const DONE_SHOWN_MS = 4000;
const REFRESH_EVERY_MS = 500;

const picker = byId("files");
const maxBytes = Number(picker.dataset.maxBytes);
/** Each is { file, sent, state, error }, with a state of waiting, sending, done or failed. */
let uploads = [];
let onUploaded, hiding, refreshing;

const inState = (...states) => uploads.filter(({ state }) => states.includes(state));
const isBusy = () => inState("waiting", "sending").length > 0;

function add(files) {
  if (!files.length) return;
  if (!isBusy()) uploads = inState("failed");
  uploads.push(...files.map((file) => ({ file, sent: 0, state: "waiting" })));
  proceed();
}

function proceed() {
  const room = AT_ONCE - inState("sending").length;
  for (const upload of inState("waiting").slice(0, room)) start(upload);
  show();
}

async function start(upload) {
  upload.state = "sending";
  upload.error = await send(upload);
  Object.assign(upload, { sent: 1, state: upload.error ? "failed" : "done" });
  proceed();
  if (!isBusy()) onUploaded();
  else {
    refreshing ??= setTimeout(() => {
      refreshing = undefined;
      onUploaded();
    }, REFRESH_EVERY_MS);
  }
}

/** Resolves to why the file was not taken, if it was not. Only XHR reports a request's progress. */
function send(upload) {
  if (upload.file.size > maxBytes) {
    return `The file is larger than the limit of ${maxBytes / 2 ** 20} MB.`;
  }
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("POST", picker.dataset.url);
    request.responseType = "json";
    request.setRequestHeader("X-CSRFToken", document.querySelector("[name=csrfmiddlewaretoken]").value);
    request.upload.onprogress = ({ loaded, total }) => {
      upload.sent = loaded / total;
      show();
    };
    request.onloadend = () => resolve(refusal(request));
    const body = new FormData();
    body.append("file", upload.file);
    request.send(body);
  });
}

function refusal({ status, response }) {
  if (status === 202) return "";
  if (status === 0) return "The file could not be opened, or there is no connection to the server.";
  if (status === 401 || status === 403) return "You are signed out. Reload to sign in.";
  return response?.error?.message ?? `The server answered with error ${status}.`;
}

function show() {
  const [done, failed, busy] = [inState("done").length, inState("failed"), isBusy()];
  const outcome = `Uploaded ${counted(done, "file")}${failed.length ? `, ${failed.length} failed` : ""}`;
  byId("uploads").hidden = !uploads.length;
  byId("upload-status").textContent = busy ? `Uploading: ${done} of ${uploads.length}` : outcome;
  byId("upload-progress").max = uploads.length || 1;
  byId("upload-progress").value = uploads.reduce((sum, { sent }) => sum + sent, 0);
  byId("upload-again").hidden = byId("upload-dismiss").hidden = busy || !failed.length;
  byId("upload-failures").replaceChildren(
    ...failed.map(({ file, error }) => element("li", {}, `${file.name}: ${error}`)),
  );
  clearTimeout(hiding);
  if (done && !busy && !failed.length) hiding = setTimeout(clear, DONE_SHOWN_MS);
}

function clear() {
  uploads = [];
  show();
}

/** The files in a dropped folder, at any depth, without hidden ones such as .DS_Store. */
async function filesIn(folder) {
  const reader = folder.createReader();
  const files = [];
  for (let entries; (entries = await new Promise(reader.readEntries.bind(reader))).length; ) {
    for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
      files.push(...(entry.isFile ? [await new Promise(entry.file.bind(entry))] : await filesIn(entry)));
    }
  }
  return files;
}

async function dropped({ items }) {
  const found = [...items]
    .filter(({ kind }) => kind === "file")
    .map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesIn(entry) : item.getAsFile();
    });
  return (await Promise.all(found)).flat();
}

function watchDrops() {
  const zone = byId("drop-zone");
  const onFiles = (type, listener) =>
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      listener(event);
    });
  onFiles("dragover", () => (zone.hidden = false));
  onFiles("dragleave", (event) => (zone.hidden = !event.relatedTarget));
  onFiles("drop", async (event) => {
    zone.hidden = true;
    add(await dropped(event.dataTransfer));
  });
}

export function watchUploads(listener) {
  onUploaded = listener;
  watchDrops();
  document.addEventListener("click", ({ target }) => target.closest("[data-pick]") && picker.click());
  picker.addEventListener("change", () => {
    add([...picker.files]);
    picker.value = "";
  });
  byId("upload-dismiss").addEventListener("click", clear);
  byId("upload-again").addEventListener("click", () => {
    const files = inState("failed").map(({ file }) => file);
    uploads = [];
    add(files);
  });
  addEventListener("beforeunload", (event) => isBusy() && event.preventDefault());
}
