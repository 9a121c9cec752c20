// Kills the cluster manager of three nodes while pushes and searches go on, and checks every answer.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { startCluster } from "../../scripts/opensearch/cluster.js";
import { maxOf } from "../../src/core/collections.js";
import { messageOf } from "../../src/core/errors.js";
import { formatNumber } from "../../src/text/wording.js";
import { runProgram } from "../accuracy/programs.js";
import { builtService } from "../built-service.js";
import { median } from "../measure.js";
import { ask, COMMITTER } from "./support.js";

/** With this many, every shard has some. */
const REPOS = ["a", "b", "c", "d", "e", "f"].map((name) => `failover/${name}`);
const [FILES, PUSHERS, SEARCHERS] = [12, 2, 3];
const [BEFORE_MS, AFTER_MS] = [20_000, 40_000];

process.env.REPOBRIEF_EMBEDDER = "off";
const work = mkdtempSync(join(tmpdir(), "repobrief-failover-"));
const cluster = await startCluster({ nodes: 3 });
const options = {
  home: join(work, "home"),
  watch: false,
  team: { url: cluster.urls.join(), index: "failover" },
};
const [pusher, searcher] = [
  builtService({ ...options, roots: [work] }),
  builtService({ ...options, roots: [] }),
];

/** By repository, the edition of its last push that succeeded. */
const pushed = new Map<string, number>();
const times = { pushes: [] as number[], searches: [] as number[] };
const problems: string[] = [];
let isOver = false;

/** Every file of a commit states its edition, so that a mix of two commits can be detected. */
const textOf = (file: number, edition: number): string =>
  `export function ledgerEntry${file}() {\n  return "edition ${edition}";\n}\n`;

async function pushNext(repo: string): Promise<void> {
  const [folder, edition] = [join(work, repo), (pushed.get(repo) ?? 0) + 1];
  if (mkdirSync(folder, { recursive: true })) runProgram(["git", "init", "--quiet"], folder);
  for (let file = 0; file < FILES; file++)
    writeFileSync(join(folder, `entry${file}.ts`), textOf(file, edition));
  runProgram(["git", "add", "--all"], folder);
  runProgram(["git", ...COMMITTER, "commit", "--quiet", "--allow-empty", "--message=Next"], folder);
  const { warnings } = await pusher.pushToTeam(folder, { repo });
  pushed.set(repo, edition);
  if (warnings.length > 0) throw new Error(warnings.join(" "));
}

/** Checks that a search returns every file, all from one edition, and none older than the last completed push. */
async function check(repo: string, from = searcher): Promise<void> {
  const least = pushed.get(repo) ?? 0;
  const { results } = await from.search("", { query: "ledger entry edition", repos: [repo], limit: 100 });
  const edition = Number(/edition (\d+)/.exec(results[0]?.content ?? "")?.[1]);
  const right = results.filter(
    ({ path, content }) => content === textOf(Number(/\d+/.exec(path)?.[0]), edition),
  );
  if (right.length !== FILES || results.length !== FILES || edition < least)
    throw new Error(
      `${right.length} of ${results.length} results are of edition ${edition}, after ${least} was pushed`,
    );
}

async function repeat(
  kind: keyof typeof times,
  repos: readonly string[],
  action: (repo: string) => Promise<void>,
): Promise<void> {
  for (let turn = 0; !isOver; turn++) {
    const [repo = "", start] = [repos[turn % repos.length], performance.now()];
    await action(repo).catch((error: unknown) => problems.push(`${kind}, ${repo}: ${messageOf(error)}`));
    times[kind].push(performance.now() - start);
  }
}

try {
  const [first = ""] = cluster.urls;
  for (const repo of REPOS) await pushNext(repo);
  await ask(first, "/_cluster/health?wait_for_status=green&timeout=60s");
  const loops = [
    ...Array.from({ length: PUSHERS }, (_, at) =>
      repeat(
        "pushes",
        REPOS.filter((_, index) => index % PUSHERS === at),
        pushNext,
      ),
    ),
    ...Array.from({ length: SEARCHERS }, (_, at) =>
      repeat("searches", [...REPOS.slice(at * 2), ...REPOS.slice(0, at * 2)], check),
    ),
  ];
  await setTimeout(BEFORE_MS);
  const [manager] = await ask<{ node: string }[]>(first, "/_cat/cluster_manager?format=json");
  const shards = await ask<{ node: string; prirep: string }[]>(first, "/_cat/shards/failover-*?format=json");
  const [held, before] = [
    shards.filter(({ node }) => node === manager?.node),
    [times.pushes.length, times.searches.length],
  ];
  await cluster.kill(Number(manager?.node.replace("node-", "")));
  await setTimeout(AFTER_MS);
  isOver = true;
  await Promise.all(loops);

  // A new service has nothing in memory, so all that it gives is from the two nodes that are left.
  const fresh = builtService({ ...options, roots: [] });
  for (const repo of REPOS)
    await check(repo, fresh).catch((error: unknown) =>
      problems.push(`at the end, ${repo}: ${messageOf(error)}`),
    );
  await fresh.close();
  console.log(
    `Killed ${manager?.node}, the cluster manager, with ${held.length} shards, ${held.filter(({ prirep }) => prirep === "p").length} of them primaries.`,
  );
  for (const [at, [kind, all]] of Object.entries(times).entries())
    console.log(
      `${kind}: ${before[at]} before and ${all.length - (before[at] ?? 0)} after; median ${formatNumber(median(all))} ms, slowest ${formatNumber(maxOf(all))} ms`,
    );
  console.log(`Failed, mixed, stale or lost: ${problems.length}`);
  for (const problem of problems) console.log(`  ${problem}`);
  process.exitCode = Number(problems.length > 0);
} finally {
  isOver = true;
  await Promise.all([pusher.close(), searcher.close()]);
  await cluster.stop();
  rmSync(work, { recursive: true, force: true });
}
