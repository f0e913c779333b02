import { bindCommands } from "./commands.js";
import { Desk } from "./desk.js";
import { byId } from "./dom.js";
import { Choices } from "./form/choices.js";
import { Form } from "./form/form.js";
import { showHint } from "./form/hint.js";
import { Picker } from "./viewer/picker.js";
import { Viewer } from "./viewer/viewer.js";

const start = JSON.parse(byId("start").textContent);
const form = new Form(start.layout);
const viewer = new Viewer();
const picker = new Picker(viewer, form);
const choices = new Choices(form, linkFormToPage);
const desk = new Desk({ form, viewer, user: start.user, urls: start.urls });

let revealed;
let frame;

/** Mark every value on the page, and bring the focused one into view. */
function linkFormToPage() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => {
    const source = choices.current ?? form.focused?.source;
    const others = form.cells.filter((cell) => cell.source && cell.source !== source);
    const marks = others.map((cell) => ({ ...cell.source, kind: cell.state }));
    viewer.mark(source?.box ? [...marks, { ...source, kind: "focused" }] : marks);
    // Only when the source changes, so that typing does not undo the clerk's scrolling.
    const place = source?.box && `${desk.document?.id} ${source.page} ${source.box}`;
    if (place !== revealed) viewer.reveal(place && source);
    revealed = place;
    showHint(form);
  });
}

form.addEventListener("redraw", linkFormToPage);
bindCommands({ desk, form, viewer, picker, choices });
desk.open(start.document);
