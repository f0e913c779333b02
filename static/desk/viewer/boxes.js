// A box is [left, top, right, bottom], from 0 to 1 on the page as the file has it.

/** The same box once the page is turned clockwise by a multiple of 90 degrees. */
export function turned([left, top, right, bottom], degrees) {
  return degrees
    ? turned([1 - bottom, left, 1 - top, right], degrees - 90)
    : [left, top, right, bottom];
}

export function around(boxes) {
  const edges = (side) => boxes.map((box) => box[side]);
  return [
    Math.min(...edges(0)),
    Math.min(...edges(1)),
    Math.max(...edges(2)),
    Math.max(...edges(3)),
  ];
}

/** Lay an element over a box of its parent. */
export function place(element, [left, top, right, bottom]) {
  Object.assign(element.style, {
    left: `${left * 100}%`,
    top: `${top * 100}%`,
    width: `${(right - left) * 100}%`,
    height: `${(bottom - top) * 100}%`,
  });
  return element;
}
