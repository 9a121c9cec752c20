import type { Skip } from "../../core/files.js";
import { findPath } from "../../core/lists.js";
import { byPath, folderOf } from "../../core/paths.js";
import type { LocalCorpus } from "../../indexer/local-corpus.js";
import { changedSymbols, type SymbolChange } from "../../queries/changes.js";
import type { SecretFinding } from "../../secrets/guard.js";
import type { FileRecord } from "../../workspace/file-set.js";
import type { TreeDiff } from "../../workspace/merkle.js";
import { loadChanges } from "../../workspace/review.js";
import type { RequestContext } from "../request-context.js";
import type { Parsed } from "../requests.js";

export interface Changes extends TreeDiff {
  /** The two commits. `to` is absent when the comparison is with the working tree. */
  from: string;
  to?: string;
  symbols: SymbolChange[];
  /** The files that could not be compared, or could be compared only by size. */
  skipped: Skip[];
  secrets: SecretFinding[];
}

export async function getChanges(context: RequestContext, request: Parsed<"changes">): Promise<Changes> {
  const { run, settings } = context;
  const before = await context.corpus({ ...request, ref: request.from });
  const after = await context.corpus({ ...request, ref: request.to });
  const diff = diffRecords(before.corpus.fileSet.records, after.corpus.fileSet.records);
  if (request.to === undefined) await dropLineEndChanges(diff, before.corpus, after.corpus);

  const skips = [...(await before.corpus.skipped()), ...(await after.corpus.skipped())];
  const skipped = new Map(skips.filter(({ reason }) => reason !== "binary").map((skip) => [skip.path, skip]));
  // A file that is unreadable or outside a sparse checkout has not been deleted.
  const isUnseen = (path: string): boolean =>
    path !== "" &&
    (/^(unreadable|outside the sparse)/.test(skipped.get(path)?.reason ?? "") || isUnseen(folderOf(path)));
  diff.deleted = diff.deleted.filter((path) => !isUnseen(path));
  if (diff.deleted.length + diff.modified.length > 0) {
    // The newer side's rules, or a move, may hide what the older side shows. A file that git only converts is
    // unchanged.
    const { allowed, moved } = await loadChanges(after.corpus.fileSet, before.commit ?? "", run);
    const converted = new Set(allowed.flatMap(({ path, isConverted }) => (isConverted ? path : [])));
    diff.deleted = diff.deleted.filter((path) => findPath(allowed, path) && !moved.has(path));
    diff.unchanged += diff.modified.filter((path) => converted.has(path)).length;
    diff.modified = diff.modified.filter((path) => !converted.has(path) && !moved.has(path));
  }

  const paths = [...diff.added, ...diff.modified, ...diff.deleted].sort();
  const secrets = request.secrets ?? settings.output.secrets;
  const symbols = await changedSymbols([before.corpus, after.corpus], paths, { secrets, run });
  return {
    from: before.commit ?? "",
    to: after.commit,
    ...diff,
    ...symbols,
    skipped: [...skipped.values()].sort(byPath),
  };
}

/** Both lists are sorted, so one pass compares them, which is cheaper than a Merkle diff. */
function diffRecords(before: readonly FileRecord[], after: readonly FileRecord[]): TreeDiff {
  const diff: TreeDiff = { added: [], modified: [], deleted: [], unchanged: 0 };
  for (let from = 0, to = 0; from < before.length || to < after.length; ) {
    const [old, now] = [before[from], after[to]];
    const order = old && now ? byPath(old, now) : old ? -1 : 1;
    if (order <= 0) from++;
    if (order >= 0) to++;
    if (old && order < 0) diff.deleted.push(old.path);
    else if (now && order > 0) diff.added.push(now.path);
    else if (now && old?.hash !== now.hash) diff.modified.push(now.path);
    else diff.unchanged++;
  }
  return diff;
}

/** Git may store `\n` and check out `\r\n`, which is no change by the user. */
async function dropLineEndChanges(diff: TreeDiff, commit: LocalCorpus, working: LocalCorpus): Promise<void> {
  const sizesIn = async (corpus: LocalCorpus): Promise<Map<string, number>> =>
    new Map((await corpus.files()).map(({ path, size }) => [path, size]));
  const [stored, checkedOut] = [await sizesIn(commit), await sizesIn(working)];
  const modified: string[] = [];
  for (const path of diff.modified) {
    const file = { repo: "", path };
    const grew = (checkedOut.get(path) ?? 0) > (stored.get(path) ?? Number.POSITIVE_INFINITY);
    if (grew && (await commit.text(file)) === (await working.text(file))) diff.unchanged++;
    else modified.push(path);
  }
  diff.modified = modified;
}
