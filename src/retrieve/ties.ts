import type { FileId } from "../core/files.js";

/**
 * The ways in which a file can belong to the same change as a seed. Each has a phrase that precedes the seed's name.
 */
export const TIES = {
  "used-by": "used by",
  uses: "uses",
  inherits: "declares or implements the methods of",
  sibling: "implements the same type as",
  wired: "linked by a route, event or template to",
  tests: "tests",
  "changed-with": "changes together with",
  "changed-only-with": "changes together with",
  "changed-lately-with": "changed lately with",
  "changed-alike-with": "changed in a like commit with",
  "added-with": "changed by the commit that added",
} as const;

export type Tie = keyof typeof TIES;

/** `strength` is from 0 to about 1. */
export type TieVisitor = (tie: Tie, file: FileId, strength: number) => void;
