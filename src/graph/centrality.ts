import { SOURCE } from "../core/file-role.js";
import type { CorpusFile } from "../core/files.js";
import { NumberList } from "../core/numbers.js";
import type { Edges } from "./edges.js";
import { isDocument } from "./guesses.js";

const DAMPING = 0.85;
const ROUNDS = 20;
/**
 * A dependency from a test or an example says less about what is central than one from the product's code.
 */
const SIDE_WEIGHT = 0.2;

/** File `i` has the edges from `starts[i]` to `starts[i + 1]`. Each file's `shares` add up to 1. */
interface Adjacency {
  starts: Int32Array;
  targets: Int32Array;
  shares: Float64Array;
}

/**
 * Computes each file's PageRank, scaled to an average of 1. A fixed number of rounds
 * keeps the result deterministic.
 */
export function centralities(edges: Edges, roles: Int32Array): Float64Array {
  const adjacency = adjacencyOf(edges);
  let ranks: Float64Array = new Float64Array(roles.length).fill(1);
  for (let round = 0; round < ROUNDS; round++) ranks = nextRanks(ranks, adjacency, roles);
  return ranks;
}

function nextRanks(
  ranks: Float64Array,
  { starts, targets, shares }: Adjacency,
  roles: Int32Array,
): Float64Array {
  const next = new Float64Array(ranks.length);
  let passed = 0;
  for (let from = 0; from < ranks.length; from++) {
    const end = starts[from + 1] as number;
    if (end === starts[from]) continue;
    const given = DAMPING * (roles[from] === SOURCE ? 1 : SIDE_WEIGHT) * (ranks[from] as number);
    passed += given;
    for (let at = starts[from] as number; at < end; at++)
      (next[targets[at] as number] as number) += given * (shares[at] as number);
  }
  for (let file = 0; file < next.length; file++) (next[file] as number) += 1 - passed / next.length;
  return next;
}

/** Reads every edge once. Edges from documents are ignored. */
function adjacencyOf(edges: Edges): Adjacency {
  const { files } = edges;
  const [starts, counts] = [new Int32Array(files.length + 1), new Int32Array(files.length)];
  const [targets, shares] = [new NumberList(), [] as number[]];
  for (let from = 0; from < files.length; from++) {
    if (!isDocument(files[from] as CorpusFile)) {
      edges.from(from, (to, count) => {
        if (to === from) return;
        if (counts[to] === 0) targets.push(to);
        (counts[to] as number) += count;
      });
    }
    const own = targets.values.subarray(starts[from], targets.length);
    // The square root makes the tenth mention of a file add less than the first.
    const total = own.reduce((sum, to) => sum + Math.sqrt(counts[to] as number), 0);
    for (const to of own) {
      shares.push(Math.sqrt(counts[to] as number) / total);
      counts[to] = 0;
    }
    starts[from + 1] = targets.length;
  }
  return { starts, targets: targets.filled, shares: Float64Array.from(shares) };
}
