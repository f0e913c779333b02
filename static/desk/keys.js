// Chords are written like "Alt+S". On a Mac, where Option types letters, Alt stands for Control
// and Mod for Command; elsewhere Mod is Ctrl.

import { byId, element } from "./dom.js";

const IS_MAC = /Mac|iP/.test(navigator.platform);
const LABELS = {
  Alt: IS_MAC ? "Ctrl" : "Alt",
  Mod: IS_MAC ? "⌘" : "Ctrl",
  ArrowDown: "↓",
  ArrowUp: "↑",
  Escape: "Esc",
  PageDown: "PgDn",
  PageUp: "PgUp",
  Delete: "Del",
};

export function keyLabel(chord) {
  if (chord === "Alt+ArrowDown") return IS_MAC ? "⌥+↓" : "Alt+↓";
  return chord.replace(/\w{2,}/g, (name) => LABELS[name] ?? name);
}

export function chordOf(event) {
  const alt = IS_MAC && event.key !== "ArrowDown" ? event.ctrlKey : event.altKey;
  const mod = IS_MAC ? event.metaKey : event.ctrlKey;
  const isCharacter = event.key.length === 1;
  const key = isCharacter ? event.key.toUpperCase().replace("=", "+") : event.key;
  const held = [mod && "Mod", alt && "Alt", event.shiftKey && !isCharacter && "Shift"];
  return [...held.filter(Boolean), key].join("+");
}

/** Write the keys into the help, and into the tooltips of their buttons. */
export function showKeys(groups) {
  for (const [heading, commands] of Object.entries(groups)) {
    const rows = commands.flatMap(({ key, does }) => [
      element("dt", {}, element("kbd", {}, keyLabel(key))),
      element("dd", {}, does),
    ]);
    byId("key-list").append(
      element("section", {}, element("h3", {}, heading), element("dl", {}, ...rows)),
    );
    for (const { name, key, does } of commands) {
      for (const button of document.querySelectorAll(`[data-command="${name}"]`)) {
        button.title = `${does} (${keyLabel(key)})`;
      }
    }
  }
}
