import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { Command } from "commander";
import { startCluster } from "../../scripts/opensearch/cluster.js";
import { groupBy, required, sum } from "../../src/core/collections.js";
import { packageFile } from "../../src/core/package-files.js";
import type { ContextService, SearchReply } from "../../src/index.js";
import type { PushResult } from "../../src/service/team/upkeep.js";
import { formatBytes, formatNumber } from "../../src/text/wording.js";
import { runProgram } from "../accuracy/programs.js";
import { Build } from "../build.js";
import { builtService } from "../built-service.js";
import { median } from "../measure.js";
import { average, percentile, type Scored } from "../retrieval/averages.js";
import { type Case, readCases } from "../retrieval/cases.js";
import { Checkout } from "../retrieval/checkout.js";
import { clonesFor, folderNameOf } from "../retrieval/clones.js";
import { scoreRanking } from "../retrieval/metrics.js";
import { toCount, toPath } from "../retrieval/options.js";
import { ask, COMMITTER } from "./support.js";

const options = new Command("npm run bench:team --")
  .description("Push the cases' repositories to OpenSearch, and measure the team index beside the local one.")
  .requiredOption("--cases <file>", "labelled cases, with one commit for each repository", toPath)
  .requiredOption("--repos <folder>", "holds a clone of each repository, named owner+name", toPath)
  .option("--url <url>", "a cluster to use (default: one node is started from OPENSEARCH_INSTALL)")
  .option("--work <folder>", "keeps checkouts and local indexes between runs", toPath)
  .option("--each <count>", "only the first few cases of each repository", toCount)
  .parse()
  .opts<{ cases: string; repos: string; url?: string; work?: string; each?: number }>();

const work = options.work ?? mkdtempSync(join(tmpdir(), "repobrief-team-"));
const cluster = options.url ? undefined : await startCluster({ heapMB: 2048 });
const team = { url: options.url ?? required(cluster?.urls[0], "a node"), index: `bench-${Date.now()}` };
const shared = {
  home: join(work, "home"),
  settingsFile: join(work, "no-settings.yaml"),
  background: "off",
  watch: false,
  team,
} as const;
const [local, stateless] = [
  builtService({ ...shared, roots: [work] }),
  builtService({ ...shared, roots: [] }),
];
const byRepo = groupBy(
  readCases(options.cases).map((each) => each.case),
  ({ repo }) => repo,
);
const cases = [...byRepo.values()].flatMap((some) => some.slice(0, options.each));
const workspaceOf = ({ repo, root = "" }: Case): string => join(work, folderNameOf(repo), root);
const spread = (times: readonly number[]): string =>
  `${formatNumber(median(times))} ms, p95 ${formatNumber(percentile(times, 0.95))} ms`;

try {
  const firsts = Array.from(byRepo.values(), ([first]) => required(first, "a case"));
  await measurePushes(firsts);
  for (const first of firsts) await local.index(workspaceOf(first));
  await measureSearches("Local", (labels) =>
    local.search(workspaceOf(labels), { query: labels.query, limit: 10 }),
  );
  await measureSearches("Team, its own repository", ({ query, repo }) =>
    stateless.search("", { query, limit: 10, repos: [repo] }),
  );
  await measureSearches("Team, all repositories", ({ query }) => stateless.search("", { query, limit: 10 }));
  await measurePacks(firsts, stateless);
  await measureChanges(firsts);
  await measureSize();
} finally {
  await Promise.all([local.close(), stateless.close()]);
  if (cluster) await cluster.stop();
  else await ask(team.url, `/${team.index}-*`, "DELETE");
  if (!options.work) rmSync(work, { recursive: true, force: true });
}

async function measurePushes(firsts: readonly Case[]): Promise<void> {
  const pushes: PushResult[] = [];
  for (const first of firsts) {
    const clone = required(clonesFor(first, options.repos)[0], `a clone of ${first.repo}`);
    new Checkout(clone, join(work, folderNameOf(first.repo))).moveTo(first);
    const pushed = await local.pushToTeam(workspaceOf(first), { repo: first.repo });
    for (const warning of pushed.warnings) console.warn(`${first.repo}: ${warning}`);
    pushes.push(pushed);
  }
  const { repos, hasKnn } = await stateless.getTeam("");
  const [files, bytes, seconds] = [
    sum(repos, (each) => each.files),
    sum(repos, (each) => each.bytes),
    sum(pushes, (each) => each.durationMs) / 1000,
  ];
  console.log(
    `${repos.length} repositories, ${formatNumber(files)} files, ${formatNumber(sum(pushes, (each) => each.chunks))} chunks, ${formatBytes(bytes)}; ${hasKnn ? "with" : "without"} k-NN`,
  );
  console.log(
    `First pushes: ${formatNumber(seconds)} s, ${formatNumber(files / seconds)} files and ${formatBytes(bytes / seconds)} a second`,
  );
  console.log(`Sent ${formatBytes(sum(pushes, (each) => each.sentBytes))}`);
}

/** OpenSearch keeps what it was sent for a few minutes, to bring a replica up to date, and drops that when it merges. */
async function measureSize(): Promise<void> {
  const post = (action: string): Promise<unknown> => ask(team.url, `/${team.index}-files/${action}`, "POST");
  for (const action of ["_flush", "_forcemerge?max_num_segments=1", "_refresh", "_flush"]) await post(action);
  type Stats = { _all: { primaries: { store: { size_in_bytes: number } } } };
  const { _all: all } = await ask<Stats>(team.url, `/${team.index}-*/_stats/store`);
  console.log(`Stored, merged and without replicas: ${formatBytes(all.primaries.store.size_in_bytes)}`);
}

async function measureSearches(name: string, search: (labels: Case) => Promise<SearchReply>): Promise<void> {
  const [scored, times]: [Scored[], number[]] = [[], []];
  for (const labels of cases) {
    const { results, latencyMs, warnings } = await search(labels);
    const failure = warnings.find((warning) => /vectors/.test(warning));
    if (failure) throw new Error(failure);
    // Another repository's result takes up its rank, and hits nothing.
    const places = results.map((result) => ({
      ...result,
      path: (result.repo ?? labels.repo) === labels.repo ? posix.join(labels.root ?? "", result.path) : "",
    }));
    scored.push({ repo: labels.repo, scores: scoreRanking(places, labels) });
    times.push(latencyMs);
  }
  const figures = (["NDCG@10", "File Acc@1", "File Acc@5"] as const).flatMap((metric) => {
    const value = average(scored, metric);
    return value === undefined ? [] : `${metric} ${value.toFixed(3)}`;
  });
  console.log(`${name}, ${cases.length} searches: ${figures.join(", ")}; ${spread(times)}`);
}

async function measurePacks(firsts: readonly Case[], service: ContextService): Promise<void> {
  const env = { REPOBRIEF_TEAM_URL: team.url, REPOBRIEF_TEAM_INDEX: team.index };
  const [packs, commands]: [number[], number[]] = [[], []];
  for (const { query, repo } of firsts) {
    const start = performance.now();
    await service.generateContext("", { task: query, repos: [repo] });
    packs.push(performance.now() - start);
    commands.push(
      new Build(packageFile("."), shared.home).run(["-C", work, "search", "--team", "--", query], env).ms,
    );
  }
  console.log(`A pack of 32,000 tokens from one repository: ${spread(packs)}`);
  console.log(`\`search --team\` over all, from a new process: ${spread(commands)}`);
}

async function measureChanges(firsts: readonly Case[]): Promise<void> {
  const pushes: PushResult[] = [];
  for (const first of firsts) {
    const folder = join(work, folderNameOf(first.repo));
    const file = required(first.gold_files[0], "a file");
    appendFileSync(join(folder, file), "\n");
    const git = (...args: string[]): string => runProgram(["git", ...COMMITTER, ...args], folder).trim();
    git("add", "--", file);
    // A clone may lack its largest files, which `git commit` would refuse.
    const ref = git("commit-tree", "-p", "HEAD", "-m", "Add a line", git("write-tree", "--missing-ok"));
    pushes.push(await local.pushToTeam(workspaceOf(first), { repo: first.repo, ref }));
  }
  const sent = formatBytes(median(pushes.map(({ sentBytes }) => sentBytes)));
  console.log(
    `A push of one changed file: ${spread(pushes.map(({ durationMs }) => durationMs))}; ${sent} sent`,
  );
}
