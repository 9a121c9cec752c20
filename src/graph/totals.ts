import { getOrCreate } from "../core/collections.js";
import { roleOf } from "../core/file-role.js";
import type { Outgoing } from "./centrality.js";
import type { Edges } from "./edges.js";
import { isDocument } from "./guesses.js";

/** What points at one file. */
export interface Incoming {
  /** The other files that do, in order. */
  users: number[];
  /** By symbol. */
  references: Uint32Array;
  isTested: Uint8Array;
}

export interface Totals {
  incoming: Map<number, Incoming>;
  outgoing: Outgoing[];
}

/** A test's dependence says less about what is central than the product's own does. */
const SIDE_WEIGHT = 0.2;

/** Reads every edge once. Documents are users, but their mentions are not counted. */
export function totalsOf(edges: Edges): Totals {
  const incoming = new Map<number, Incoming>();
  const outgoing = edges.files.map((file, from): Outgoing => {
    const isTest = roleOf(file.path) === "test";
    const isCounted = !isDocument(file);
    const weights = new Map<number, number>();
    edges.from(from, (to, symbol, count) => {
      const length = edges.links[to]?.defined.length ?? 0;
      const into = getOrCreate(incoming, to, () => ({
        users: [],
        references: new Uint32Array(length),
        isTested: new Uint8Array(length),
      }));
      if (to !== from && into.users.at(-1) !== from) into.users.push(from);
      if (!isCounted) return;
      if (to !== from) weights.set(to, (weights.get(to) ?? 0) + count);
      if (symbol < 0) return;
      into.references[symbol] = (into.references[symbol] ?? 0) + count;
      if (isTest) into.isTested[symbol] = 1;
    });
    // The tenth mention of a file adds less than the first.
    const passed = roleOf(file.path) === "source" ? 1 : SIDE_WEIGHT;
    return {
      to: Uint32Array.from(weights.keys()),
      weights: Float32Array.from(weights.values(), Math.sqrt),
      passed,
    };
  });
  return { incoming, outgoing };
}
