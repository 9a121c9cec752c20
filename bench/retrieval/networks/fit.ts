import { groupBy, sum } from "../../../src/core/collections.js";
import { hash32 } from "../../../src/core/hash.js";
import { compareText } from "../../../src/core/paths.js";
import { type Network, predict } from "../../../src/rank/network.js";
import { type Example, NETWORK_NAMES, type NetworkName } from "./examples.js";
import { rowsOf } from "./rows.js";
import { type Shape, train } from "./train.js";

export type Networks = Record<NetworkName, Network>;

export interface NetworkFit {
  /** Fitted on every case. */
  networks: Networks;
  /** Each fold's repositories, with networks that were fitted without them. */
  folds: { repos: string[]; networks: Networks }[];
}

const SHAPES: Record<NetworkName, Shape> = {
  file: { units: 16, decay: 0.0007, epochs: 5, batch: 512 },
  test: { units: 4, decay: 0.004, epochs: 10, batch: 256 },
  chunk: { units: 12, decay: 0.0007, epochs: 6, batch: 512 },
  confidence: { units: 4, decay: 0.004, epochs: 40, batch: 64 },
};

/** The same examples and seed give the same networks, in whatever order the examples come. */
export function fitNetworks(examples: readonly Example[], count: number, seed: number): NetworkFit {
  const keyOf = ({ set, repo, offsets }: Example): string => `${set} ${repo} ${offsets}`;
  const sorted = examples
    .map((example) => ({ example, key: `${keyOf(example)} ${Object.values(example.measures)[0]}` }))
    .sort((a, b) => compareText(a.key, b.key))
    .map(({ example }) => example);
  // Repositories are dealt out set by set, so that each fold has its share of each set.
  const repos = [...groupBy(sorted, ({ repo }) => repo)]
    .sort(
      ([a, [first]], [b, [second]]) =>
        compareText(first?.set ?? "", second?.set ?? "") || hash32(a, seed) - hash32(b, seed),
    )
    .map(([repo]) => repo);
  const fit: NetworkFit = {
    networks: {} as Networks,
    folds: Array.from(groupBy(repos, (repo) => repos.indexOf(repo) % count).values(), (some) => ({
      repos: some,
      networks: {} as Networks,
    })),
  };
  for (const name of NETWORK_NAMES) {
    const rows = rowsOf(sorted.filter(({ network }) => network === name));
    for (const { repos: heldOut, networks } of [{ repos: [] as string[], ...fit }, ...fit.folds]) {
      const chosen = Int32Array.from(rows.owners.keys()).filter(
        (row) => !heldOut.includes(rows.owners[row]?.repo ?? ""),
      );
      if (chosen.length === 0) throw new Error(`Too few repositories have examples for the ${name} network.`);
      networks[name] = train(rows, chosen, SHAPES[name], seed);
    }
  }
  return fit;
}

/** For each network and set, held out: the mean loss of an example, and how often a right item is first. */
export function describeFit(examples: readonly Example[], { folds }: NetworkFit): string[][] {
  const groups = groupBy(examples, ({ network, set }) => `${network}, ${set}`);
  const rows = Array.from(groups, ([name, group]) => {
    const judged = group.map(({ network, repo, labels, offsets, measures }) => {
      const { networks } = folds.find(({ repos }) => repos.includes(repo)) as NetworkFit["folds"][number];
      const odds = predict(networks[network], { offsets, measures: new Map(Object.entries(measures)) });
      const loss = sum(
        labels.entries(),
        ([at, label]) => -Math.log(Math.abs(1 - label - (odds[at] as number))),
      );
      return { loss, canBeRight: labels.includes(1), isRight: labels[odds.indexOf(Math.max(...odds))] === 1 };
    });
    const share =
      sum(judged, ({ isRight }) => Number(isRight)) / (sum(judged, (each) => Number(each.canBeRight)) || 1);
    const loss = sum(judged, (each) => each.loss) / group.length;
    return [name, String(group.length), loss.toFixed(3), `${(share * 100).toFixed(1)}%`];
  });
  return [["Network, set", "Examples", "Loss", "First is right"], ...rows.sort()];
}
