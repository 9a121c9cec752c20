import { basename } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { PEERS } from "./peers.js";
import { toCount, toPath } from "./retrieval/options.js";

const DEFAULT_PARTS = ["search", "pack", "others", "edit", "http", "library", "idle"] as const;
/** These measure the baseline too. `prepare` only builds the indexes. */
const COMPARED_PARTS = [...DEFAULT_PARTS, "served", "prepare"] as const;
const PARTS = [...COMPARED_PARTS, "cold", "peers", "stages", "health", "soak"] as const;

/** The benchmark's options. All paths are absolute. */
export interface Options {
  folders: string[];
  only: readonly (typeof PARTS)[number][];
  /** Whether any of `only` is a row of the table. */
  isComparing: boolean;
  baseline?: string;
  work?: string;
  inPlace: boolean;
  home?: string;
  baselineHome?: string;
  peers: readonly string[];
  edits: number;
  chart?: string;
}

function listOf(known: readonly string[]): (text: string) => string[] {
  return (text) => {
    const names = text.split(",");
    if (names.every((name) => known.includes(name))) return names;
    throw new InvalidArgumentError(`Expected some of ${known.join(",")}.`);
  };
}

export function parseOptions(): Options {
  const command = new Command("npm run bench --")
    .description("Measure this build, beside another. See CONTRIBUTING.md.")
    .argument("<folders...>", "the repositories")
    .option("--baseline <folder>", "a built checkout of another release", toPath)
    .option("--only <parts>", `some of ${PARTS.join(",")}`, listOf(PARTS), [...DEFAULT_PARTS])
    .option("--work <folder>", "keeps the copies and their indexes for the next run", toPath)
    .option("--in-place", "edit and restore the repositories themselves, not copies", false)
    .option("--home <folder>", "this build's home (default: under the work folder)", toPath)
    .option("--baseline-home <folder>", "the baseline's home (default: under the work folder)", toPath)
    .option("--peers <names>", "none, or some of those on the PATH", listOf([...PEERS, "none"]), PEERS)
    .option("--edits <count>", "how many edits the soak makes", toCount, 10_000)
    .option("--chart <file>", "write the comparison with the peers as SVG", toPath)
    .showHelpAfterError()
    .parse();
  const options = command.opts<Omit<Options, "folders" | "isComparing">>();
  const folders = command.args.map((folder) => toPath(folder));
  if (new Set(folders.map((folder) => basename(folder))).size < folders.length)
    command.error("error: each repository needs a folder name of its own");
  if (options.home && options.home === options.baselineHome)
    command.error("error: each build needs its own home");
  if (options.edits < 100) command.error("error: the soak needs at least 100 edits");
  return { ...options, folders, isComparing: COMPARED_PARTS.some((part) => options.only.includes(part)) };
}
