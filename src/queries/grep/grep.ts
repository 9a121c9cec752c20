import { inBatches } from "../../core/collections.js";
import type { CorpusFile, Skip } from "../../core/files.js";
import { findPath } from "../../core/lists.js";
import { byPath } from "../../core/paths.js";
import type { Run } from "../../core/run.js";
import { chosenFiles, type SelectionRequest, select } from "../../pack/select/selection.js";
import { skipsWithin } from "../../pack/select/skips.js";
import { type SecretFinding, SecretGuard, type SecretMode } from "../../secrets/guard.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { encodingWarnings } from "../../text/encodings.js";
import { type GrepMatch, MatchList } from "./match-list.js";
import type { Matcher } from "./matcher.js";
import type { Haystack } from "./matching-lines.js";
import type { RequiredLiterals } from "./required-literals.js";

export interface GrepRequest {
  selection: SelectionRequest;
  matcher: Matcher;
  required: RequiredLiterals;
  filesOnly: boolean;
  /** The most matching lines to return. */
  limit: number;
  secrets: SecretMode;
  /**
   * Reads a batch of files. It is set for a corpus whose index cannot rule files
   * out, so that all are searched.
   */
  readAll?(files: readonly CorpusFile[]): Promise<string[]>;
}

export interface GrepResult {
  /** The matches, sorted by path and line. The list is empty with `filesOnly`. */
  matches: GrepMatch[];
  /** The paths that have a match. */
  files: string[];
  /** Whether there are more matches than these. */
  truncated: boolean;
  /** The number of selected files. */
  totalFiles: number;
  /** The number of selected files that the index could not rule out. */
  candidateFiles: number;
  skipped: Skip[];
  secrets: SecretFinding[];
}

/** The amount of text that is read and searched in one step. */
const BATCH_BYTES = 1024 * 1024;

/** Finds every matching line in the selected files. */
export async function grepFiles(corpus: Corpus, request: GrepRequest, run: Run): Promise<GrepResult> {
  const { matcher, filesOnly, readAll } = request;
  const selection = await select(corpus, request.selection, run);
  const chosen = chosenFiles(selection);
  const partsOf = new Map(selection.named.map(({ file, parts }) => [file, parts]));
  const candidates = readAll ? chosen : await narrow(corpus, chosen, request.required);
  const guard = new SecretGuard(request.secrets);
  const list = new MatchList(request.limit, guard, run);
  const files: string[] = [];
  let done = 0;
  for (const batch of inBatches(candidates, BATCH_BYTES, ({ size }) => size)) {
    const haystacks: (Haystack & { path: string })[] = [];
    const texts = await readAll?.(batch);
    for (const [at, file] of batch.entries()) {
      await run.pause();
      const text = texts?.[at] ?? (await corpus.text(file));
      haystacks.push({ path: file.path, text, parts: partsOf.get(file) });
    }
    // Asking for one line more than there is room for shows whether the list is cut.
    const found = await matcher.search(haystacks, filesOnly ? 1 : list.room + 1);
    for (const [index, { path, text }] of haystacks.entries()) {
      await run.pause();
      const lines = found[index] ?? [];
      if (lines.length > 0 && (filesOnly || list.add(path, text, lines))) files.push(path);
    }
    if (list.isCut) break;
    done += batch.length;
    run.progress("reading", done, candidates.length);
  }
  // A wrong guess at an encoding can also hide a match, where the pattern has letters outside ASCII.
  const isExposed = request.required.flat().some((literal) => /\P{ASCII}/u.test(literal));
  const decoded = isExposed ? chosen : files.flatMap((path) => findPath(chosen, path) ?? []);
  for (const warning of encodingWarnings(decoded, corpus)) run.warn(warning);
  return {
    matches: list.matches,
    files,
    truncated: list.isCut,
    totalFiles: chosen.length,
    candidateFiles: candidates.length,
    skipped: skipsWithin(
      await corpus.skipped(),
      selection.keptTo ? [selection.keptTo] : request.selection.targets,
      chosen,
    ),
    secrets: guard.report(run),
  };
}

async function narrow(
  corpus: Corpus,
  files: readonly CorpusFile[],
  required: RequiredLiterals,
): Promise<readonly CorpusFile[]> {
  const possible = new Set<CorpusFile>();
  for (const literals of required) for (const file of await corpus.mayContain(literals)) possible.add(file);
  if (possible.size * 32 > files.length) return files.filter((file) => possible.has(file));
  return [...possible].filter(({ path }) => findPath(files, path)).sort(byPath);
}
