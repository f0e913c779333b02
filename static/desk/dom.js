/** Build an element. Strings among the children become text, never markup. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const byId = (id) => document.getElementById(id);

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const clamp = (number, lowest, highest) => Math.min(Math.max(number, lowest), highest);

/** Replace an element's children only if they differ, so that a screen reader tells them once. */
export function update(parent, children) {
  const isSame = (child, index) => child.isEqualNode(parent.children[index]);
  if (children.length !== parent.children.length || !children.every(isSame)) {
    parent.replaceChildren(...children);
  }
}
