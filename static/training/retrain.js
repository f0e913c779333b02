// Keeps a running retrain's progress and loss curve up to date, and reloads once it has ended.

const EVERY_MS = 1500;

async function refresh() {
  // The server may be restarting, and the retrain's fate is worth waiting for.
  const response = await fetch(location.href).catch(() => null);
  if (response?.ok) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const live = page.querySelector("#live[data-open]");
    if (!live) return location.reload();
    document.getElementById("live").replaceWith(live);
  }
  setTimeout(refresh, EVERY_MS);
}

if (document.querySelector("#live[data-open]")) setTimeout(refresh, EVERY_MS);
