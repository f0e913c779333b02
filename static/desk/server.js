const TIMEOUT_MS = 60_000;

/** The request came to nothing; the message tells the clerk why. */
export class Unreachable extends Error {}

const csrfToken = () => document.cookie.match(/\bcsrftoken=(\w+)/)?.[1] ?? "";

async function request(url, options) {
  let response;
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    response = await fetch(url, { ...options, redirect: "manual", signal });
    if (response.ok) return await response.json();
  } catch {
    throw new Unreachable("No connection to the server.");
  }
  if (response.type === "opaqueredirect" || response.status === 403) {
    throw new Unreachable("You are signed out: reload the page to sign in.");
  }
  if (response.status === 404) throw new Unreachable("This document has been deleted.");
  if (response.status === 507) {
    throw new Unreachable("The server cannot save: its disk may be full. Tell an admin.");
  }
  throw new Unreachable(`The server answered with error ${response.status}.`);
}

export const get = (url) => request(url);

/** Run one of the commands of review/desk/commands.py on a document. */
export function command({ urls }, name, body = {}, options = {}) {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": csrfToken() };
  return request(`${urls.page}desk/${name}/`, {
    ...options,
    method: "POST",
    headers,
    body: JSON.stringify(body),
  });
}

/** For `catch`, where a lost request is tried again later or is not worth a word. */
export function ignoreUnreachable(error) {
  if (!(error instanceof Unreachable)) throw error;
}

let queue = Promise.resolve();

/** Run a job after those before it, since each request needs the last one's revision. */
export function inTurn(job) {
  const result = queue.then(job);
  queue = result.catch(() => {});
  return result;
}
