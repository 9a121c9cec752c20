import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";

/** The benchmark's options. All paths are absolute. */
export interface Options {
  cases: string[];
  repos: string;
  work?: string;
  home?: string;
  weights?: string;
  networks?: string;
  examples?: string;
  dump?: string;
  misses?: string;
  out?: string;
  sample?: number;
  jobs: number;
  baseline: boolean;
  pack: boolean;
  budgets: boolean;
  strangers: boolean;
  tasks: boolean;
  ablate: boolean;
  titles: boolean;
  rerank: boolean;
  quick: boolean;
  firstAnswer: boolean;
}

export function toPath(text: string): string {
  // npm runs scripts in the package's folder, and says where it was called from.
  return resolve(process.env.INIT_CWD ?? ".", text);
}

export function toCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Expected a whole number of at least 1.");
  return Number(text);
}

export function parseOptions(): Options {
  const addPath = (text: string, earlier: string[] = []): string[] => [...earlier, toPath(text)];
  const command = new Command("npm run bench:retrieval --")
    .description("Measure how well search and pack find the labelled code.")
    .requiredOption("--cases <file>", "labelled cases, as JSON Lines; may be repeated", addPath)
    .requiredOption("--repos <folder>", "holds a clone of each repository, named owner+name", toPath)
    .option("--work <folder>", "keeps checkouts between runs (default: a temporary folder)", toPath)
    .option("--home <folder>", "holds the indexes (default: under the work folder)", toPath)
    .option("--weights <file>", "JSON with the signal weights for each repository", toPath)
    .option("--networks <file>", "JSON with the held-out networks of each fold of repositories", toPath)
    .option("--jobs <count>", "how many processes run at once", toCount, availableParallelism())
    .option("--quick", "only the first few cases of each small repository", false)
    .option("--sample <count>", "only this many cases of each set, always the same ones", toCount)
    .option("--first-answer", "measure the answer that does not wait for the index", false)
    .option("--no-baseline", "skip the BM25 baseline")
    .option("--no-pack", "skip edit-site recall")
    .option("--budgets", "pack at 4,000 and 8,000 tokens too", false)
    .option("--strangers", "also ask each checkout a task of another repository", false)
    .option("--tasks", "measure the files that the tasks phase lists", false)
    .option("--examples <file>", "write what the networks read, for fitting them", toPath)
    .option("--rerank", "search and pack with the reranker", false)
    .option("--ablate", "show how each metric changes without each signal", false)
    .option("--dump <file>", "write each case's signals, for fitting weights", toPath)
    .option("--titles", "also dump a search for the first line of each longer query", false)
    .option("--misses <file>", "write the cases whose top five lack some of the gold", toPath)
    .option("--out <file>", "write each case's results, as JSON Lines", toPath)
    .showHelpAfterError()
    .parse();
  const options = command.opts<Options>();
  if (options.titles && !options.dump) command.error("error: --titles needs --dump");
  return options;
}
