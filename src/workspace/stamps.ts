export interface FileTimes {
  mtimeMs: number;
  ctimeMs: number;
}

/** Changes whenever a file or a folder's listing does, short of two writes in one tick of the file system's clock. */
export interface Stamp extends FileTimes {
  /** The inode, or `UNTRUSTED`. */
  ino: number;
}

/** No file has this inode, so such a stamp matches nothing. */
export const UNTRUSTED = -1;
/** FAT's two seconds, and a margin. */
const COARSEST_TICK_MS = 2500;

/** A second write within one tick of the first leaves the stamp as it was, so a young stamp proves nothing. */
export function canTrustStamp(file: FileTimes, now: number): boolean {
  return now - file.ctimeMs > COARSEST_TICK_MS && Math.abs(now - file.mtimeMs) > COARSEST_TICK_MS;
}

/** `now` is a time before `stat` was taken, from the system's clock and not the injected one. */
export function stampOf(stat: Stamp, now: number): Stamp {
  return {
    mtimeMs: stat.mtimeMs,
    ctimeMs: stat.ctimeMs,
    ino: canTrustStamp(stat, now) ? stat.ino : UNTRUSTED,
  };
}

export function isSameStamp(a: Stamp, b: Stamp): boolean {
  return a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.ino === b.ino;
}
