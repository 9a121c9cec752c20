import { hash32 } from "../core/hash.js";

// Stored links hold hashes instead of names. The hashes are signed, to fit an
// `Int32Array`, and 0 means no name.

const CHECK_SEED = 0x2545f491;

export function hashOf(text: string | undefined): number {
  return text === undefined ? 0 : hash32(text) | 0 || 1;
}

/** The key of a name in the reverse indexes. A dotted name is mentioned by its last part. */
export function nameHash(name: string): number {
  return hashOf(name.slice(name.lastIndexOf(".") + 1));
}

/** A second hash, which distinguishes the few names in a large repository that share the first. */
export function nameCheck(name: string): number {
  return hash32(name, CHECK_SEED) | 0;
}
