// Which rows of the text show, and which fold away.

/** Row indices, with each stretch of rows that are not `kept` as one `{first, last}`. */
export function foldRows(rowCount, kept, shortest) {
  const items = [];
  for (let first = 0; first < rowCount; ) {
    let stop = first;
    while (stop < rowCount && !kept(stop)) stop++;
    if (stop - first >= shortest) {
      items.push({ first, last: stop - 1 });
      first = stop;
    } else {
      items.push(first++);
    }
  }
  return items;
}

export function isFold(item) {
  return typeof item === "object";
}

export function firstRowOf(item) {
  return isFold(item) ? item.first : item;
}

export function lastRowOf(item) {
  return isFold(item) ? item.last : item;
}
