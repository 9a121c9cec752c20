import { hash32 } from "../core/hash.js";

// The postings of a history are one hash table, in which each record is a bucket of entries. An entry is three
// numbers: a key's hash, a commit, and a count. The keys are the terms of messages and those below.

export const ENTRY_FIELDS = 3;
export const BUCKETS = 2048;
/** The weight of a word in a commit's subject. Weights are integers, so that sums do not depend on their order. */
export const SUBJECT_WORD = 10;
/** The message of a commit that changes more files than this says little about each. */
export const MAX_DESCRIBED_PATHS = 20;

const TICKET = /(?:#|\/(?:issues|pull|ticket)\/|\bgh-)(\d{2,7})\b/g;
const SHORT_HASH_LENGTH = 7;

export function hashOfKey(key: string): number {
  return hash32(key) | 0;
}

export function bucketOf(hash: number): number {
  return (hash >>> 8) % BUCKETS;
}

export function commitKey(hash: string): string {
  return `commit ${hash.slice(0, SHORT_HASH_LENGTH)}`;
}

export function authorKey(term: string): string {
  return `author ${term}`;
}

/** The keys of the tickets that a text cites. */
export function ticketKeys(text: string): string[] {
  return Array.from(text.matchAll(TICKET), ([, number]) => `ticket ${number}`);
}
