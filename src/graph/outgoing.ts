import { roleOf } from "../core/file-role.js";
import type { Outgoing } from "./centrality.js";
import type { Edges } from "./edges.js";
import { isDocument } from "./guesses.js";

/** A test's dependence says less about what is central than the product's own does. */
const SIDE_WEIGHT = 0.2;

/** Reads every edge once. Documents make nothing central. */
export function outgoingOf(edges: Edges): Outgoing[] {
  return edges.files.map((file, from): Outgoing => {
    const weights = new Map<number, number>();
    if (!isDocument(file)) {
      edges.from(from, (to, count) => {
        if (to !== from) weights.set(to, (weights.get(to) ?? 0) + count);
      });
    }
    return {
      to: Uint32Array.from(weights.keys()),
      // The tenth mention of a file adds less than the first.
      weights: Float32Array.from(weights.values(), Math.sqrt),
      passed: roleOf(file.path) === "source" ? 1 : SIDE_WEIGHT,
    };
  });
}
