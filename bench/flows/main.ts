import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { groupBy, sum } from "../../src/core/collections.js";
import { packageFile } from "../../src/core/package-files.js";
import { builtService } from "../built-service.js";
import { Checkout } from "../retrieval/checkout.js";
import { clonesFor, commitTimes, folderNameOf } from "../retrieval/clones.js";
import { toPath } from "../retrieval/options.js";
import { table } from "../retrieval/report.js";
import { type Flow, readFlows } from "./cases.js";
import { MEASURES, measureFlow, type Outcome } from "./measure.js";

const command = new Command("npm run bench:flows --")
  .description("Measure how well pack, search and trace follow labelled flows.")
  .argument("[cases...]", "labelled flows, as JSON Lines (default: bench/flows/cases.jsonl)")
  .requiredOption("--repos <folder>", "holds a clone of each repository, named owner+name", toPath)
  .option("--work <folder>", "keeps checkouts between runs (default: a temporary folder)", toPath)
  .option("--home <folder>", "holds the indexes (default: under the work folder)", toPath)
  .option("--held-out", "also measure the cases that are held out from tuning")
  .option("--misses", "say what each case misses")
  .showHelpAfterError()
  .parse();
const options = command.opts<{
  repos: string;
  work?: string;
  home?: string;
  heldOut?: true;
  misses?: true;
}>();
const files = command.args.length > 0 ? command.args.map(toPath) : [packageFile("bench/flows/cases.jsonl")];
const cases = files.flatMap(readFlows).filter(({ flow }) => options.heldOut || !flow.held_out);

const work = options.work ?? mkdtempSync(join(tmpdir(), "repobrief-flows-"));
const settingsFile = join(work, "settings.json");
mkdirSync(work, { recursive: true });
writeFileSync(settingsFile, JSON.stringify({ cache: { maxDiskGB: 50 }, parsing: { waitForMB: 100_000 } }));
const home = options.home ?? join(work, "home");
const service = builtService({ roots: [work], home, settingsFile, background: "off" });

function checkOut(flow: Flow): string {
  const clone = clonesFor(flow, options.repos).find((each) => commitTimes(each, [flow.commit]).size > 0);
  if (!clone) throw new Error(`No clone in ${options.repos} has ${flow.commit}. Clone ${flow.repo} there.`);
  const checkout = new Checkout(clone, join(work, folderNameOf(flow.repo)));
  checkout.moveTo(flow);
  return checkout.folder;
}

const rows: { group: string; scores: Outcome["scores"] }[] = [];
try {
  for (const ofCommit of groupBy(cases, ({ flow }) => flow.commit).values()) {
    let workspace: string | undefined;
    for (const { flow, set } of ofCommit) {
      if (!workspace) {
        workspace = checkOut(flow);
        await service.index(workspace);
      }
      const { scores, details } = await measureFlow(service, workspace, flow);
      for (const group of [flow.held_out ? `${set}, held out` : set, "all"]) rows.push({ group, scores });
      if (options.misses && details.length > 0) console.error([flow.id, ...details].join("\n  "));
    }
  }
} finally {
  await service.close();
  if (!options.work) rmSync(work, { recursive: true, force: true });
}

const groups = [...groupBy(rows, ({ group }) => group)].sort(
  ([a], [b]) => Number(a === "all") - Number(b === "all"),
);
const lines = groups.map(([group, own]) => [
  group,
  String(own.length),
  ...MEASURES.map((name) => ((100 * sum(own, ({ scores }) => scores[name])) / own.length).toFixed(1)),
]);
console.log(table([["Percent", "Cases", ...MEASURES], ...lines]));
