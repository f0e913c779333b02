// The invisible text over a page. It is made of the words that the model read, so a scan's text
// can be selected and clicked just like a PDF's own.

import { element } from "../dom.js";
import { place, turned } from "./boxes.js";

const RULER_SIZE = 100;
const ruler = new OffscreenCanvas(1, 1).getContext("2d");
ruler.font = `${RULER_SIZE}px sans-serif`;

/** `aspect` is the upright page's width over its height. */
export function wordElements(lines, turn, aspect) {
  let index = 0;
  return lines.flatMap((line) => [
    ...line.flatMap(({ text, box }) => [
      wordElement(text, turned(box, turn), aspect, index++),
      " ",
    ]),
    element("br"),
  ]);
}

function wordElement(text, box, aspect, index) {
  const [left, top, right, bottom] = box;
  const letters = element("span", {}, text);
  const naturalWidth = (ruler.measureText(text).width / RULER_SIZE) * (bottom - top);
  letters.style.fontSize = `${(bottom - top) * 100}cqh`;
  letters.style.scale = `${((right - left) * aspect) / naturalWidth} 1`;
  const word = place(element("span", { className: "word" }, letters), box);
  word.dataset.index = index;
  return word;
}
