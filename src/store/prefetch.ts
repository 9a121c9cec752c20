import { read } from "node:fs";

const MAX_BYTES = 1024 * 1024;
/** A pass over the whole index gives the event loop no turn, and would queue a read for every record. */
const MAX_PENDING = 512;

let discarded: Buffer | undefined;
let pending = 0;

/** Reads in Node's thread pool, only to fill the system's cache. The real read follows, and reports any failure. */
export function prefetch(descriptor: number, position: number, length: number): void {
  if (pending === MAX_PENDING) return;
  discarded ??= Buffer.allocUnsafe(MAX_BYTES);
  read(descriptor, discarded, 0, Math.min(length, MAX_BYTES), position, () => pending--);
  pending++;
}
