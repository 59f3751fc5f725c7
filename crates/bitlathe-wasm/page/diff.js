// The difference between two lists, by their longest common subsequence.

/** Past a table of this size, all that lies between the common start and the common end counts as replaced. */
const MOST_CELLS = 1 << 24;

/** Steps of a mark and an index: `-` with an index into `old`, and `+` or a space with an index into `fresh`. */
export function diff(old, fresh) {
  let [start, oldEnd, freshEnd] = [0, old.length, fresh.length];
  while (start < Math.min(oldEnd, freshEnd) && old[start] === fresh[start]) start += 1;
  while (start < Math.min(oldEnd, freshEnd) && old[oldEnd - 1] === fresh[freshEnd - 1]) {
    [oldEnd, freshEnd] = [oldEnd - 1, freshEnd - 1];
  }
  const common = commonLengths(old.slice(start, oldEnd), fresh.slice(start, freshEnd));

  const steps = Array.from({ length: start }, (_, index) => [" ", index]);
  for (let [i, j] = [start, start]; i < oldEnd || j < freshEnd; ) {
    const [row, column] = [i - start, j - start];
    if (i < oldEnd && j < freshEnd && old[i] === fresh[j]) {
      steps.push([" ", j++]);
      i += 1;
    } else if (j === freshEnd || (i < oldEnd && common(row + 1, column) >= common(row, column + 1))) steps.push(["-", i++]);
    else steps.push(["+", j++]);
  }
  for (let j = freshEnd; j < fresh.length; j += 1) steps.push([" ", j]);
  return steps;
}

/** A function that gives the length of the longest common subsequence of `old` from `i` and `fresh` from `j`. */
function commonLengths(old, fresh) {
  const width = fresh.length + 1;
  if ((old.length + 1) * width > MOST_CELLS) return () => 0;
  const table = new Uint16Array((old.length + 1) * width);
  const at = (i, j) => table[i * width + j];
  for (let i = old.length - 1; i >= 0; i -= 1) {
    for (let j = fresh.length - 1; j >= 0; j -= 1) {
      table[i * width + j] = old[i] === fresh[j] ? at(i + 1, j + 1) + 1 : Math.max(at(i + 1, j), at(i, j + 1));
    }
  }
  return at;
}
