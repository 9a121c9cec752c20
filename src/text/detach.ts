/** V8 copies a substring that is shorter than this, rather than pointing into the original. */
const MIN_SLICE_LENGTH = 13;

/** Copies a substring that will be kept, since V8's slice would keep the whole original text in memory. */
export function detached(slice: string): string {
  return slice.length < MIN_SLICE_LENGTH ? slice : Buffer.from(slice).toString();
}
