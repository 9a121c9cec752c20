const BEYOND_ASCII = /[\u0080-\uffff]/;

/**
 * Normalises a path so that names that a file system treats as equal compare equal. On macOS an accent can be
 * a separate character on disk, but part of its letter in git and in typed text.
 */
export function foldPath(path: string, ignoreCase: boolean): string {
  const composed = BEYOND_ASCII.test(path) ? path.normalize() : path;
  return ignoreCase ? composed.toLowerCase() : composed;
}

/** Like `foldPath`, but with one character per UTF-8 byte, because git's `?` matches a byte. */
export function foldToBytes(path: string, ignoreCase: boolean): string {
  const folded = foldPath(path, ignoreCase);
  return BEYOND_ASCII.test(folded) ? Buffer.from(folded).toString("latin1") : folded;
}
