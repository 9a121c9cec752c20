import { getOrCreate } from "../core/collections.js";
import { roleOf } from "../core/file-role.js";
import type { Outgoing } from "./centrality.js";
import type { Edges } from "./edges.js";
import { isDocument } from "./guesses.js";

export interface Totals {
  /** For each file, the others that point at it, in order. */
  users: Map<number, number[]>;
  outgoing: Outgoing[];
}

/** A test's dependence says less about what is central than the product's own does. */
const SIDE_WEIGHT = 0.2;

/** Reads every edge once. Documents are users, but make nothing central. */
export function totalsOf(edges: Edges): Totals {
  const users = new Map<number, number[]>();
  const outgoing = edges.files.map((file, from): Outgoing => {
    const weights = new Map<number, number>();
    edges.from(from, (to, _symbol, count) => {
      if (to !== from) weights.set(to, (weights.get(to) ?? 0) + count);
    });
    for (const to of weights.keys()) getOrCreate(users, to, () => []).push(from);
    if (isDocument(file)) weights.clear();
    return {
      to: Uint32Array.from(weights.keys()),
      // The tenth mention of a file adds less than the first.
      weights: Float32Array.from(weights.values(), Math.sqrt),
      passed: roleOf(file.path) === "source" ? 1 : SIDE_WEIGHT,
    };
  });
  return { users, outgoing };
}
