const BEYOND_ASCII = /[\u0080-\uffff]/;

/**
 * One spelling for the names that a disk may take for the same. On macOS an accent can be a character of
 * its own on the disk, and part of its letter in git and in what people type.
 */
export function foldPath(path: string, ignoreCase: boolean): string {
  const composed = BEYOND_ASCII.test(path) ? path.normalize() : path;
  return ignoreCase ? composed.toLowerCase() : composed;
}

/** Folded, and with one character for each byte of UTF-8, which is what git's `?` stands for. */
export function foldToBytes(path: string, ignoreCase: boolean): string {
  const folded = foldPath(path, ignoreCase);
  return BEYOND_ASCII.test(folded) ? Buffer.from(folded).toString("latin1") : folded;
}
