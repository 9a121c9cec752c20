/** An item of an immutable list that is sorted by path. */
export interface Listed {
  readonly path: string;
}

/** Returns the index at which the path is, or would be inserted. */
export function placeOf(list: readonly Listed[], path: string, start = 0, end = list.length): number {
  let low = start;
  for (let high = end; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((list[middle] as Listed).path < path) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function indexOfPath(list: readonly Listed[], path: string): number | undefined {
  const index = placeOf(list, path);
  return list[index]?.path === path ? index : undefined;
}

export function findPath<T extends Listed>(list: readonly T[], path: string): T | undefined {
  const item = list[placeOf(list, path)];
  return item?.path === path ? item : undefined;
}

/** Returns the range of indexes of everything below a folder. The end is exclusive. */
export function rangeBelow(list: readonly Listed[], folder: string): [start: number, end: number] {
  // "0" is the character after "/".
  return folder === "" ? [0, list.length] : [placeOf(list, `${folder}/`), placeOf(list, `${folder}0`)];
}

/** The files directly in a folder. */
export function filesIn<T extends Listed>(list: readonly T[], folder: string): T[] {
  const files: T[] = [];
  for (let [at, end] = rangeBelow(list, folder); at < end; ) {
    const item = list[at] as T;
    const slash = item.path.indexOf("/", folder === "" ? 0 : folder.length + 1);
    if (slash < 0) files.push(item);
    at = slash < 0 ? at + 1 : placeOf(list, `${item.path.slice(0, slash)}0`);
  }
  return files;
}
