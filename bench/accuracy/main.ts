import { Command, Option } from "commander";
import { messageOf } from "../../src/core/errors.js";
import { toPath } from "../retrieval/options.js";
import { type Comparison, compare } from "./compare.js";
import { MEASURES } from "./measures.js";
import { ORACLES } from "./oracle.js";
import { notesOn, reportOn } from "./report.js";
import { REPOSITORIES, shortName } from "./repositories.js";

interface Options {
  only?: string[];
  mismatches?: boolean;
}

async function benchmark(folder: string, { only, mismatches }: Options): Promise<void> {
  const clones = toPath(folder);
  const comparisons: Comparison[] = [];
  const failures: string[] = [];
  for (const repository of REPOSITORIES) {
    if (only && !only.includes(repository.language) && !only.includes(shortName(repository))) continue;
    console.error(`Comparing ${repository.name}`);
    try {
      comparisons.push(await compare(repository, clones));
    } catch (error) {
      failures.push(`${repository.name} was not measured. ${messageOf(error)}`);
    }
  }
  const reports = MEASURES.flatMap((measure) => reportOn(measure, comparisons) ?? []);
  const details = [...comparisons.flatMap(notesOn), ...reports.flatMap((report) => report.mismatches)];
  if (mismatches) console.log(`${details.join("\n")}\n`);
  for (const { table } of reports) console.log(table);
  for (const failure of [...reports.flatMap(({ missedTargets }) => missedTargets), ...failures]) {
    console.error(failure);
    process.exitCode = 1;
  }
}

await new Command("npm run bench:accuracy --")
  .description("Compare repobrief with each language's own front end. See docs/accuracy.md.")
  .argument("<folder>", "holds a clone of each repository")
  .addOption(
    new Option("--only <names...>", "some languages or repositories").choices([
      ...Object.keys(ORACLES),
      ...REPOSITORIES.map(shortName),
    ]),
  )
  .option("--mismatches", "also list each difference, with its path and line")
  .showHelpAfterError()
  .action(benchmark)
  .parseAsync();
