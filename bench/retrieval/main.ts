import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, parse } from "node:path";
import { groupBy } from "../../src/core/collections.js";
import { messageOf } from "../../src/core/errors.js";
import { compareText } from "../../src/core/paths.js";
import { listSome } from "../../src/text/wording.js";
import { readCases } from "./cases.js";
import { runJobs } from "./jobs.js";
import { type Options, parseOptions } from "./options.js";
import { isMeasured, type Outcome } from "./outcome.js";
import { type Located, locate, planShards, quickSubset, sampleOfEachSet, withStrangers } from "./plan.js";
import { describeMisses, reportOn } from "./report.js";
import { readNetworks, readWeights, type Weights } from "./weights.js";

function jsonLines(items: readonly unknown[]): string {
  return items.map((item) => `${JSON.stringify(item)}\n`).join("");
}

function workFolder(given: string | undefined): string {
  if (given) mkdirSync(given, { recursive: true });
  const work = realpathSync(given ?? mkdtempSync(join(tmpdir(), "repobrief-retrieval-")));
  if (given) return work;
  // The folder grows to gigabytes, so it is removed even when the run is interrupted.
  process.once("exit", () => rmSync(work, { recursive: true, force: true, maxRetries: 5 }));
  process.once("SIGINT", () => process.exit(130));
  process.once("SIGTERM", () => process.exit(143));
  return work;
}

async function measure(
  cases: readonly Located[],
  weights: Record<string, Weights>,
  options: Options,
): Promise<Outcome[]> {
  const { dump, examples: examplesFile } = options;
  const work = workFolder(options.work);
  const parts = { ...options, dump: dump !== undefined, examples: examplesFile !== undefined };
  const common = {
    work,
    home: options.home ?? join(work, options.firstAnswer ? "first-home" : "home"),
    parts,
  };
  const networksOf = options.networks ? readNetworks(options.networks) : undefined;
  const jobs = planShards(cases, options.jobs).map((shard) => ({
    ...common,
    shard,
    weights: weights[shard.repo],
    networks: networksOf?.(shard.repo),
  }));
  const outcomes: Outcome[] = [];
  await runJobs(jobs, options.jobs, ({ outcome, samples, examples }) => {
    outcomes.push(outcome);
    if (dump) appendFileSync(dump, jsonLines(samples));
    if (examplesFile) appendFileSync(examplesFile, jsonLines(examples));
    const note = isMeasured(outcome) ? `${outcome.latencyMs} ms` : outcome.error;
    console.error(`[${outcomes.length}/${cases.length}] ${outcome.id}: ${note}`);
  });
  return outcomes;
}

function reportFailures(outcomes: readonly Outcome[]): void {
  const failures = outcomes.flatMap((outcome) => (isMeasured(outcome) ? [] : outcome));
  for (const [error, some] of groupBy(failures, ({ error }) => error)) {
    const ids = some.map(({ id }) => id);
    console.error(`Not measured: ${listSome(ids, 3)}. ${error}`);
    process.exitCode = 1;
  }
}

async function benchmark(options: Options): Promise<void> {
  const sets = options.cases.map((file) => parse(file).name);
  if (new Set(sets).size < sets.length) throw new Error("Each case file needs a name of its own.");
  const sampled = sampleOfEachSet(options.cases.flatMap(readCases), options.sample);
  const { located, failures } = locate(sampled, options.repos);
  const chosen = options.quick ? quickSubset(located) : located;
  const cases = options.strangers ? withStrangers(chosen) : chosen;
  if (cases.length + failures.length === 0) throw new Error("No repository is small enough for --quick.");
  const repos = cases.map((each) => each.case.repo);
  const weights = options.weights ? readWeights(options.weights, repos) : {};
  // A path that cannot be written should fail now, not after the run.
  for (const file of [options.dump, options.examples, options.misses, options.out])
    if (file) writeFileSync(file, "");
  reportFailures(failures);

  const ran = await measure(cases, weights, options);
  const outcomes = [...failures, ...ran].sort(
    (a, b) => compareText(a.set, b.set) || compareText(a.repo, b.repo) || compareText(a.id, b.id),
  );
  if (options.out) writeFileSync(options.out, jsonLines(outcomes));
  if (options.misses) writeFileSync(options.misses, describeMisses(outcomes.filter(isMeasured)));
  const bySet = groupBy(outcomes, ({ set }) => set);
  for (const set of sets) console.log(reportOn(set, bySet.get(set) ?? []));
  reportFailures(ran);
}

try {
  await benchmark(parseOptions());
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}
