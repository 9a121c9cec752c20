import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { loadTokenizer } from "../../../src/tokens/tokenizer.js";
import { runProgram } from "../../accuracy/programs.js";
import { mean } from "../averages.js";
import { readCases } from "../cases.js";
import { Checkout } from "../checkout.js";
import { PACK_MEASURES, type PackScores, scorePack } from "../metrics.js";
import { toCount, toPath } from "../options.js";
import { packCells } from "../pack-report.js";
import { locate, planShards, sampleOfEachSet } from "../plan.js";
import { table } from "../report.js";
import { placesIn } from "./explore.js";

const options = new Command("npm run bench:codegraph --")
  .description(
    "Measure how much of the labelled code `codegraph explore` shows. codegraph must be on the PATH.",
  )
  .requiredOption("--cases <file>", "labelled cases, as JSON Lines", toPath)
  .requiredOption("--repos <folder>", "holds a clone of each repository, named owner+name", toPath)
  .option("--sample <count>", "only this many cases, the same as bench:retrieval takes", toCount)
  .showHelpAfterError()
  .parse()
  .opts<{ cases: string; repos: string; sample?: number }>();

process.env.DO_NOT_TRACK = "1";
const { located, failures } = locate(
  sampleOfEachSet(readCases(options.cases), options.sample),
  options.repos,
);
if (failures[0]) throw new Error(failures[0].error);
const tokenizer = await loadTokenizer("o200k_base");
const [scores, sizes]: [PackScores[string][], number[]] = [[], []];

for (const { clone, cases } of planShards(located, 1)) {
  const work = mkdtempSync(join(tmpdir(), "repobrief-codegraph-"));
  try {
    const checkout = new Checkout(clone, work);
    for (const { case: labels } of cases) {
      // Moving to another commit removes the index, so each case has one of its own.
      checkout.moveTo(labels);
      runProgram(["codegraph", "init", "."], work);
      const output = runProgram(["codegraph", "explore", "--", labels.query], work);
      scores.push(scorePack(placesIn(output), labels));
      sizes.push(tokenizer.count(output));
      console.error(`[${scores.length}/${located.length}] ${labels.id}: ${JSON.stringify(scores.at(-1))}`);
    }
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}
const row = [String(scores.length), String(Math.round(mean(sizes) ?? 0)), ...packCells(scores)];
console.log(table([["Cases", "Mean tokens", ...PACK_MEASURES], row]));
