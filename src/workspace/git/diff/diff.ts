import { closeSync, openSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../../core/collections.js";
import { type FromFolder, relativePath } from "../../../core/current-folder.js";
import { baseName } from "../../../core/paths.js";
import { sha256 } from "../../../core/sha256.js";
import { type Steps, take } from "../../../core/steps.js";
import type { Comparison, Diff, DiffSecret, FileDiff, Hunk } from "../../../diff/diff.js";
import { secretsShown } from "../../../diff/unified-diff.js";
import { encodingWarnings, type StatedEncodings } from "../../../text/encodings.js";
import { isNotebook } from "../../../text/notebook.js";
import { shownPath } from "../../../text/shown-path.js";
import { equalShares } from "../../../text/truncation.js";
import { listSome, plural } from "../../../text/wording.js";
import type { Rules } from "../../ignore/rules.js";
import { gitFailure, gitStep } from "../run-git.js";
import { gatedChanges, type ScanResults } from "./all-changes.js";
import type { PathChange } from "./changed-paths.js";
import { BINARY, copySides, FOLDERS, MAX_DECODED_BYTES, NOT_FETCHED } from "./copies.js";
import { indexPatch, type PatchPart, readHunks, weightOf } from "./patch-file.js";
import { withScratchFolder } from "./scratch.js";

/** The memory limit for hunks. Line counts stay complete even when hunks are dropped. */
export const KEPT_BYTES = 4 * 1024 * 1024;
/** If there are too many files for each to get this many bytes, the later files get none. */
const LEAST_SHARE = 8 * 1024;
const MOVED = "was moved to or from an ignored path";
const DIFF = ["diff", "--no-index", "--no-color", "--no-ext-diff", "--text", "-M"];

export interface DiffOptions extends ScanResults, FromFolder {
  keptBytes?: number;
  encodings?: StatedEncodings;
}

/**
 * Reads the changes to the files that pass the gate. Git compares copies outside the repository, so no git
 * setting can change the result or run a program, and no ignored file can be the source of a rename.
 */
export function* readDiff(
  rules: Rules,
  comparison: Comparison,
  { keptBytes = KEPT_BYTES, encodings = {}, currentFolder, ...scanResults }: DiffOptions = {},
): Steps<Diff> {
  const { root } = rules;
  const { allowed, sources, moved, warnings: ofRules } = yield* gatedChanges(rules, comparison, scanResults);
  const all = pairMoves(allowed);
  for (const change of all)
    if (moved.has(change.path) && change.before?.objectId !== change.after?.objectId) change.problem = MOVED;
  const paired = all.filter(({ isConverted }) => !isConverted);
  const stamp = sha256(JSON.stringify([keptBytes, encodings, paired]));
  const files =
    rules.git.held<FileDiff[]>("diff", stamp) ?? (yield* compare(root, paired, keptBytes, encodings));
  const troubled = all.filter(({ problem }) => problem && problem !== BINARY);
  const decoded = encodingWarnings(
    paired.filter(({ problem }) => !problem),
    { currentFolder },
  );
  // Only a clean diff is cached, because a cache hit would lose the warnings and a problem may be temporary.
  if (troubled.length + decoded.length === 0) rules.git.hold("diff", stamp, files);
  const warnings = [
    ...ofRules,
    ...decoded,
    ...Array.from(
      groupBy(sources, String),
      ([source, { length }]) =>
        `Left out of the diff: ${plural(length, "changed file")}, ignored by ${source.startsWith("built-in") ? `the ${source}` : relativePath({ currentFolder }, source)}.`,
    ),
    ...Array.from(
      groupBy(troubled, ({ problem }) => problem),
      ([problem, group]) =>
        `Not compared, as it ${problem}: ${listSome(
          group.map(({ path }) => shownPath({ currentFolder }, path)),
          5,
        )}.`,
    ),
  ];
  if (troubled.some(({ problem }) => problem === NOT_FETCHED)) {
    const { from, to, head } = comparison;
    const sides = { commit: `${from} ${head}`, staged: `--cached ${from}`, "working tree": from }[to];
    warnings.push(`To fetch what this partial clone lacks, run \`git diff --shortstat ${sides}\`.`);
  }
  return { files, ignored: sources.length, warnings };
}

/** Pairs each added file with a deleted file that has the same bytes, preferring the same name. */
function pairMoves(changes: readonly PathChange[]): PathChange[] {
  const left = new Set(changes);
  for (const nameOf of [baseName, (): string => ""]) {
    const deleted = [...left].filter(({ before, after }) => before && !after);
    const sources = groupBy(deleted, ({ before, path }) => `${before?.objectId} ${nameOf(path)}`);
    for (const change of left) {
      const { before, after, path } = change;
      const source = after && !before ? sources.get(`${after.objectId} ${nameOf(path)}`)?.pop() : undefined;
      if (source && left.delete(source))
        Object.assign(change, { oldPath: source.path, before: source.before });
    }
  }
  return [...left];
}

function* compare(
  root: string,
  changes: readonly PathChange[],
  keptBytes: number,
  encodings: StatedEncodings,
): Steps<FileDiff[]> {
  const differing = changes.filter(
    ({ before, after, problem }) => !problem && before?.objectId !== after?.objectId,
  );
  if (differing.length === 0) return changes.map((change) => describe(change));
  return yield* withScratchFolder(function* (scratch): Steps<FileDiff[]> {
    yield* copySides(root, differing, scratch, encodings);
    const patch = join(scratch, "patch");
    const parts = yield* writePatch(scratch, patch);
    const weights = parts.map(weightOf);
    let left = keptBytes;
    const shares = equalShares(weights, keptBytes).map((share, at) => {
      const raised = Math.min(left, Math.max(share, Math.min(weights[at] as number, LEAST_SHARE)));
      left -= raised;
      return raised;
    });
    const diffs = new Map(changes.map((change) => [change, describe(change)]));
    for (const [at, part] of parts.entries()) {
      yield;
      const [source, change] = [differing[part.oldIndex] as PathChange, differing[part.index] as PathChange];
      const hunks = readHunks(patch, part, shares[at] as number);
      const moved = source !== change &&
        diffs.delete(source) && { oldPath: source.path, before: source.before };
      const { additions, deletions } = part;
      const file = describe({ ...change, ...moved }, additions + deletions > 0);
      diffs.set(change, { ...file, additions, deletions, hunks, secrets: secretsIn(scratch, part, hunks) });
    }
    return [...diffs.values()];
  });
}

function* writePatch(scratch: string, file: string): Steps<PatchPart[]> {
  const output = openSync(file, "w");
  try {
    const args = [...DIFF, FOLDERS.before, FOLDERS.after];
    const { exitCode, stderr } = yield* take(gitStep(scratch, args, { output, isIsolated: true }));
    // Exit code 1 means that the folders differ.
    if ((exitCode !== 0 && exitCode !== 1) || /^(error|fatal):/m.test(stderr))
      throw gitFailure("diff", stderr);
  } finally {
    closeSync(output);
  }
  return yield* indexPatch(file);
}

function describe({ path, oldPath, before, after, problem }: PathChange, hasLines = false): FileDiff {
  const status = oldPath ? "renamed" : !before ? "added" : after ? "modified" : "deleted";
  const isRecoded = before && after && before.objectId !== after.objectId && !hasLines && !problem;
  const note = [
    problem && problem !== BINARY && problem.replace(/^is /, ""),
    before && after && before.mode !== after.mode && `mode ${before.mode} to ${after.mode}`,
    isRecoded && `only its ${isNotebook(path) ? "outputs or metadata" : "line ends or its encoding"} changed`,
  ]
    .filter(Boolean)
    .join("; ");
  const counts = { additions: 0, deletions: 0, binary: problem === BINARY };
  return { path, ...(oldPath && { oldPath }), status, ...counts, ...(note && { note }), hunks: [] };
}

/** Finds the secrets that the hunks show. Returns undefined if a version is too large to scan whole. */
function secretsIn(
  scratch: string,
  { oldIndex, index }: PatchPart,
  hunks: readonly Hunk[],
): DiffSecret[] | undefined {
  const secrets: DiffSecret[][] = [];
  for (const [side, file] of [
    ["oldLine", join(scratch, FOLDERS.before, `${oldIndex}`)],
    ["newLine", join(scratch, FOLDERS.after, `${index}`)],
  ] as const) {
    const size = hunks.length === 0 ? 0 : (statSync(file, { throwIfNoEntry: false })?.size ?? 0);
    if (size > MAX_DECODED_BYTES) return undefined;
    if (size > 0) secrets.push(secretsShown(hunks, side, readFileSync(file, "utf8")));
  }
  return secrets.flat();
}
