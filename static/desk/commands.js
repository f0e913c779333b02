// Everything that a key or a button can do. The help is made from the same table.

import { byId } from "./dom.js";
import { chordOf, showKeys } from "./keys.js";

function commandGroups({ desk, form, viewer, picker, choices }) {
  const command = (key, does, run, name) => ({ key, does, run, name });
  const { lines } = form.lists;
  const down = () => {
    const cell = form.focused;
    if (cell.list) cell.list.step(cell, 1);
    else choices.open(cell);
  };
  return {
    Fields: [
      command("Enter", "Next doubtful field", () => form.advance() || byId("accept").focus()),
      command("Tab", "Next field"),
      command("ArrowDown", "Other readings, or the row below", down),
      command("ArrowUp", "The row above", () => form.focused.list?.step(form.focused, -1)),
      command("Alt+ArrowDown", "Other readings, in a table too", () => choices.open(form.focused)),
      command("Escape", "Put back what the field held", () => form.revert()),
      command("Alt+M", "Show or hide rarely used fields", () => form.toggleRareFields()),
      command("Alt+L", "Go to the line items", () => (lines.rows[0] ? lines.focus() : lines.add())),
      command("Alt+G", "Go to the totals", () => form.field("total").focus()),
      command("Alt+N", "Add a row below", () =>
        (form.focused?.list ?? lines).add(form.focused?.row),
      ),
      command("Alt+X", "Remove this row", () => form.focused?.list?.remove(form.focused.row)),
    ],
    Invoice: [
      command("Mod+Enter", "Save and open the next invoice", () => desk.accept(), "accept"),
      command("Alt+S", "Skip", () => desk.skip(), "skip"),
      command("Alt+R", "Reject, or void an accepted one", () => desk.reject(), "reject"),
      command("Alt+H", "Put on hold", () => desk.hold(), "hold"),
      command("Alt+Z", "Undo the last accept or reject", () => desk.undoLast(), "undo"),
      command("Alt+Y", "History", () => desk.showHistory(), "history"),
      command("?", "List the keys", () => byId("keys-dialog").showModal(), "keys"),
    ],
    Page: [
      command("PageDown", "Scroll down", () => viewer.scroll(1)),
      command("PageUp", "Scroll up", () => viewer.scroll(-1)),
      command("Alt+PageDown", "Next page", () => viewer.turnPage(1), "next-page"),
      command("Alt+PageUp", "Previous page", () => viewer.turnPage(-1), "previous-page"),
      command("Alt++", "Zoom in", () => viewer.zoom(1), "zoom-in"),
      command("Alt+-", "Zoom out", () => viewer.zoom(-1), "zoom-out"),
      command("Alt+W", "Whole page or page width", () => viewer.fit(), "fit"),
      command("Alt+O", "Rotate", () => viewer.rotate(), "rotate"),
      command(
        "Alt+C",
        "Select text instead of filling fields",
        () => picker.toggleSelecting(),
        "select-text",
      ),
    ],
  };
}

/** Whether a key means what it always does where the cursor is. */
function isNative(chord, target) {
  const { cell } = target;
  if (chord === "Enter") return !cell && target.matches("a, button, input, summary");
  if (chord.includes("Arrow")) return !cell?.takesText;
  // A question mark is text only in the middle of writing words.
  if (chord === "?") return cell?.field.kind === "text" && target.selectionStart > 0;
  return false;
}

export function bindCommands(parts) {
  const { desk, choices } = parts;
  const groups = commandGroups(parts);
  const commands = Object.values(groups).flat();
  showKeys(groups);

  addEventListener("keydown", (event) => {
    if (!event.key || event.isComposing || document.querySelector("dialog[open]")) return;
    const chord = chordOf(event);
    const command = commands.find(({ key }) => key === chord);
    // A key that is held down must not wave through values or invoices that no one has seen.
    if (event.repeat && (event.key === "Enter" || groups.Invoice.includes(command))) {
      if (command) event.preventDefault();
    } else if (choices.press(chord)) {
      event.preventDefault();
    } else if (command?.run && !isNative(chord, event.target)) {
      event.preventDefault();
      command.run();
    }
  });

  addEventListener("click", (event) => {
    const name = event.target.closest("[data-command]")?.dataset.command;
    const command = name && commands.find((each) => each.name === name);
    // Nor must the second half of a double click.
    if (!name || (event.detail > 1 && !groups.Page.includes(command))) return;
    if (command) command.run();
    else desk.change(name);
  });

  // Tools leave the cursor in its field.
  addEventListener("mousedown", (event) => {
    if (event.target.closest("button.tool, .more, .remove")) event.preventDefault();
  });
}
