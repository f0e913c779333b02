// How one entry differs from another. A field or a ledger code is one change, and so is a whole list.

const BY_NAME = ["fields", "ledger"];

const textsOnly = (value) => JSON.stringify(value, (_, each) => each?.text ?? each);

/** Each change has a `section`, a `name` within it unless it is a list, and the new `value`. */
export function changesBetween(before, after) {
  return Object.keys(after).flatMap((section) => {
    const [old, value] = [before[section], after[section]];
    if (!BY_NAME.includes(section))
      return textsOnly(old) === textsOnly(value) ? [] : [{ section, value }];
    const names = Object.keys({ ...old, ...value });
    const changed = names.filter((name) => textsOnly(old[name]) !== textsOnly(value[name]));
    return changed.map((name) => ({ section, name, value: value[name] }));
  });
}

export function withChanges(entry, changes) {
  const changed = structuredClone(entry);
  for (const { section, name, value } of changes) {
    if (name) changed[section][name] = value;
    else changed[section] = value;
  }
  return changed;
}
