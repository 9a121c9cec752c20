import type { LineRange } from "../../src/core/outline.js";
import type { Confidence } from "../../src/graph/graph.js";

/** A declaration, identified by its file and qualified name. All overloads are one target. */
export interface Target {
  path: string;
  name: string;
}

/** What an oracle prints for one file. `targets` is null where the compiler has no answer. */
export interface Expected {
  /** Why the compiler rejects the file. All other fields are then absent. */
  error?: string;
  /** `line` is the line of the declared name. */
  declarations?: { name: string; line: number }[];
  imports?: { line: number; source: string; targets: string[] | null }[];
  /** Absent for a file that was not type-checked. A name with several targets refers to each of them. */
  references?: { line: number; name: string; targets: Target[] | null }[];
  /** The supertypes of the file's types, and the members that its members override, at any depth. */
  implementations?: Pair[];
  overrides?: Pair[];
  /** The Go modules whose builds have the file. The compiler relates only files that share one. */
  builds?: string[];
}

type Pair = [heir: string, path: string, base: string];

/** An inheritance relation that repobrief reports: `up` when asked for bases, `down` when asked for implementations. */
export interface Inheritance {
  list: "implementations" | "overrides";
  direction: "up" | "down";
  heir: Target;
  base: Target;
  confidence: Confidence;
}

/** What repobrief says of one file. */
export interface Actual {
  declarations: (LineRange & { name: string })[];
  imports: { line: number; source: string; targets: string[] }[];
  references: { line: number; target: Target; confidence: Confidence }[];
  /** Why its outline is partial. */
  problem?: string;
}

export interface FileFacts {
  path: string;
  expected: Expected;
  actual: Actual;
}
