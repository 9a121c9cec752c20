const DAMPING = 0.85;
const ROUNDS = 20;

/** One file's edges to others. */
export interface Outgoing {
  to: Uint32Array;
  weights: Float32Array;
  /** The share of its rank that it passes on, from 0 to 1. */
  passed: number;
}

/** PageRank, scaled so that the average is 1. A fixed number of rounds gives the same figures every time. */
export function pageRank(nodes: readonly Outgoing[]): Float64Array {
  const totals = nodes.map(({ weights }) => weights.reduce((total, weight) => total + weight, 0));
  let ranks = new Float64Array(nodes.length).fill(1);
  for (let round = 0; round < ROUNDS; round++) {
    const next = new Float64Array(nodes.length);
    let passed = 0;
    for (const [from, { to, weights, passed: share }] of nodes.entries()) {
      const given = to.length > 0 ? DAMPING * share * (ranks[from] ?? 0) : 0;
      passed += given;
      for (let at = 0; at < to.length; at++) {
        const target = to[at] ?? 0;
        next[target] = (next[target] ?? 0) + (given * (weights[at] ?? 0)) / (totals[from] ?? 1);
      }
    }
    ranks = next.map((rank) => rank + 1 - passed / nodes.length);
  }
  return ranks;
}
