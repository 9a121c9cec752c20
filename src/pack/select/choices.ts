import type { Choice } from "../../core/choices.js";
import { groupBy } from "../../core/collections.js";
import { RepobriefError } from "../../core/errors.js";
import type { CorpusFile } from "../../core/files.js";
import { findPath, indexOfPath, rangeBelow } from "../../core/lists.js";
import type { LineRange } from "../../core/outline.js";
import type { Run } from "../../core/run.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { listSome, printablePath } from "../../text/wording.js";
import { resolvePart, splitPart } from "./parts.js";

/** The files that a list of choices selects. */
export interface Chosen {
  /** The files that are `full` by a choice of their own. */
  files: { file: CorpusFile; parts?: LineRange[] }[];
  /** The other choices, each with the files that no deeper choice covers. */
  groups: (Choice & { files: CorpusFile[] })[];
}

/** Choices outlive their files, so a missing path is only a warning. Of two choices for a path, the later holds. */
export async function resolveChoices(corpus: Corpus, choices: readonly Choice[], run: Run): Promise<Chosen> {
  const chosen: Chosen = { files: [], groups: [] };
  if (choices.length === 0) return chosen;
  const files = await corpus.files();
  const owners = new Array<Choice | undefined>(files.length);
  const missing: string[] = [];
  const latest = [...new Map(choices.map((choice) => [choice.path, choice])).values()];
  // A folder's path is shorter than those below it, so they come later and take its place.
  for (const choice of latest.sort((a, b) => a.path.length - b.path.length)) {
    await run.pause();
    const index = indexOfPath(files, choice.path);
    const [start, end] = index === undefined ? rangeBelow(files, choice.path) : [index, index + 1];
    owners.fill(choice, start, end);
    if (start < end) continue;
    const part = choice.mode === "full" && (await partAt(corpus, choice.path));
    if (part) chosen.files.push(part);
    else if (choice.mode !== "auto") missing.push(printablePath(choice.path));
  }
  if (missing.length > 0)
    run.warn(
      `Chosen, but not among the workspace's files: ${listSome(missing, 5)}. \`repobrief tree --why PATH\` says why.`,
    );
  for (const [choice, indexes] of groupBy([...files.keys()], (index) => owners[index])) {
    const own = indexes.map((index) => files[index] as CorpusFile);
    if (choice?.mode === "full" && own[0]?.path === choice.path) chosen.files.push({ file: own[0] });
    else if (choice) chosen.groups.push({ ...choice, files: own });
  }
  return chosen;
}

async function partAt(corpus: Corpus, target: string): Promise<Chosen["files"][number] | undefined> {
  for (const { path, part } of splitPart(target)) {
    const file = findPath(await corpus.files(), path);
    try {
      if (file) return { file, parts: (await resolvePart(corpus, file, part)).parts };
    } catch (error) {
      const isGone =
        error instanceof RepobriefError && /^(symbol_not_found|invalid_request)$/.test(error.code);
      if (!isGone) throw error;
    }
  }
  return undefined;
}
