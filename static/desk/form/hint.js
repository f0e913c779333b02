// The line above the actions, which says what there is to know about the focused cell.

import { byId, counted, element } from "../dom.js";
import { keyLabel } from "../keys.js";

const DATES = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });

/** A canonical value in words that leave no doubt. */
export function spelled(field, value) {
  return field.kind === "date" ? DATES.format(new Date(value)) : (field.choices?.[value] ?? value);
}

export function showHint(form) {
  const cell = form.focused;
  const left = form.cells.filter((each) => each.needsLook && each !== cell).length;
  const key = (chord, does) => element("span", {}, element("kbd", {}, keyLabel(chord)), does);
  const text = cell ? about(cell) : left || !form.editable ? "" : "No value is in doubt.";
  const parts = [element("span", { className: "about", textContent: text, title: text })];
  if (form.editable) {
    const others = cell?.takesText ? cell.alternatives.length : 0;
    if (others)
      parts.push(key(cell.list ? "Alt+ArrowDown" : "ArrowDown", counted(others, "other reading")));
    parts.push(left ? key("Enter", `${left} more to check`) : key("Mod+Enter", "save"));
  }
  byId("hint").replaceChildren(...parts);
}

function about(cell) {
  const { field, value, proposed, problem, content } = cell;
  if (problem) return problem.message;
  if (cell.mismatch?.hint) return cell.mismatch.message;
  if (cell.isCorrected) {
    const reads = value && value !== content.text ? `Reads as ${spelled(field, value)}. ` : "";
    return reads + (proposed ? `Was ${spelled(field, proposed.value)}.` : "");
  }
  if (cell.flag) return cell.flag.message;
  if (!proposed)
    return cell.editable && cell.takesText ? "Type, or click or drag on the page." : "";
  if (proposed.suggested) return "From this supplier's last invoice.";
  if (proposed.derived) return "Not printed: derived from other values.";
  if (cell.state === "doubtful") return `Doubtful: ${Math.round(proposed.confidence * 100)}% sure.`;
  const isCutOff = cell.input.scrollWidth > cell.input.clientWidth;
  return isCutOff || field.kind === "date" ? spelled(field, proposed.value) : "";
}
