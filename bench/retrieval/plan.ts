import { hash } from "node:crypto";
import { basename } from "node:path";
import { getOrCreate, groupBy, required, sum } from "../../src/core/collections.js";
import { messageOf } from "../../src/core/errors.js";
import { compareText } from "../../src/core/paths.js";
import type { SetCase } from "./cases.js";
import { clonesFor, commitTimes, countFiles, folderNameOf } from "./clones.js";
import { type Failure, failureOf } from "./outcome.js";

export interface Located extends SetCase {
  clone: string;
  /** The time of the case's commit. */
  time: number;
  /** The approximate number of files in the case's workspace. */
  files: number;
}

/** Cases of one repository, in commit order, that one process runs in one working folder. */
export interface Shard {
  /** The name of the working folder. */
  name: string;
  repo: string;
  clone: string;
  cases: Located[];
}

const QUICK = { cases: 3, files: 300 };
/** The fixed cost of any case, expressed as a number of files. */
const OVERHEAD = 200;
/** A smaller shard does not repay the cost of its own working folder and index. */
const SMALLEST_SHARD = 10;

/** Finds a clone that holds each case's commit. */
export function locate(
  cases: readonly SetCase[],
  repos: string,
): { located: Located[]; failures: Failure[] } {
  const [located, failures]: [Located[], Failure[]] = [[], []];
  const times = new Map<string, Map<string, number>>();
  const sizes = new Map<string, number>();
  const commits = [...new Set(cases.map((each) => each.case.commit))];
  const timesIn = (clone: string): Map<string, number> =>
    getOrCreate(times, clone, () => commitTimes(clone, commits));
  for (const each of cases) {
    const { repo, commit, root } = each.case;
    try {
      const clones = clonesFor(each.case, repos);
      if (clones.length === 0) throw new Error(`${repos} has no clone named ${folderNameOf(repo)}.`);
      const clone = clones.find((candidate) => timesIn(candidate).has(commit));
      if (!clone) throw new Error(`${clones[0]} lacks commit ${commit}.`);
      const files = getOrCreate(sizes, `${each.set}\0${clone}\0${root}`, () => countFiles(clone, each.case));
      located.push({ ...each, clone, files, time: required(timesIn(clone).get(commit), "a commit's time") });
    } catch (error) {
      failures.push(failureOf(each, messageOf(error)));
    }
  }
  return { located, failures };
}

/** In each set, the first few cases of each small repository. */
export function quickSubset(cases: readonly Located[]): Located[] {
  const small = cases.filter(({ files }) => files <= QUICK.files);
  const groups = groupBy(small, (each) => `${each.set}\0${each.case.repo}`);
  return [...groups.values()].flatMap((group) => group.slice(0, QUICK.cases));
}

/** In each set, the cases whose ids hash lowest, in their own order. So a larger sample holds a smaller one. */
export function sampleOfEachSet(cases: readonly SetCase[], count = Infinity): SetCase[] {
  const keyOf = (each: SetCase): string => hash("sha256", each.case.id);
  return [...groupBy(cases, ({ set }) => set).values()].flatMap((group) => {
    const taken = new Set(group.toSorted((a, b) => compareText(keyOf(a), keyOf(b))).slice(0, count));
    return group.filter((each) => taken.has(each));
  });
}

/** Pairs each case with a query from halfway round its set, if that query is from another repository. */
export function withStrangers(cases: readonly Located[]): Located[] {
  return [...groupBy(cases, ({ set }) => set).values()].flatMap((group) =>
    group.map((each, at) => {
      const other = group[(at + (group.length >> 1)) % group.length]?.case;
      return other?.repo === each.case.repo ? each : { ...each, stranger: other?.query };
    }),
  );
}

function costOf(cases: readonly Located[]): number {
  return sum(cases, ({ files }) => files + OVERHEAD);
}

/** The largest first. A repository that is more than one job's share is split into stretches of history. */
export function planShards(cases: readonly Located[], jobs: number): Shard[] {
  const share = costOf(cases) / jobs;
  const shards: Shard[] = [];
  for (const group of groupBy(cases, (each) => `${each.clone}\0${each.case.repo}`).values()) {
    const { clone, case: first } = required(group[0], "a case");
    group.sort((a, b) => a.time - b.time);
    const most = Math.max(1, Math.floor(group.length / SMALLEST_SHARD));
    const size = Math.ceil(group.length / Math.min(most, Math.ceil(costOf(group) / share)));
    for (let at = 0; at < group.length; at += size) {
      const name = `${basename(clone)}.${shards.filter((shard) => shard.clone === clone).length + 1}`;
      shards.push({ name, repo: first.repo, clone, cases: group.slice(at, at + size) });
    }
  }
  return shards.sort((a, b) => costOf(b.cases) - costOf(a.cases));
}
