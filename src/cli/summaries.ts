import { groupBy, sum } from "../core/collections.js";
import { mayHideCode, type Skip } from "../core/files.js";
import { formatRange } from "../core/ranges.js";
import { fullPath } from "../core/team-paths.js";
import type { SelectedFile } from "../pack/pack.js";
import type { GeneratedContext } from "../service/calls/pack.js";
import type { SearchedRepo } from "../service/team/query-context.js";
import { formatNumber, listSome, plural, printablePath } from "../text/wording.js";
import type { Outcome } from "./command.js";
import { explainScore } from "./scores.js";

const FILES_LISTED = 15;
const RANKS_EXPLAINED = 10;
const REASONS_LISTED = 3;

/** Describes skipped files, with one line for each reason. */
export function describeSkips(verb: string, skips: readonly Skip[]): string[] {
  const byReason = groupBy(skips, ({ reason }) => reason.replace(/ at line \d+/, ""));
  return Array.from(byReason, ([reason, group]) => {
    const paths = group.map(({ path }) => printablePath(path));
    return `${verb} ${plural(group.length, "file")}, ${reason}: ${listSome(paths, 2)}`;
  });
}

/**
 * Describes only the skips that may leave a gap in an answer. Routine skips, such as images, appear in `status` and the
 * JSON.
 */
export function describeGaps(skips: readonly Skip[]): string[] {
  return describeSkips("Skipped", skips.filter(mayHideCode));
}

/** Says which commits an answer from the team index shows. */
export function describeRepos(
  repos: readonly SearchedRepo[] = [],
  shown: readonly { repo?: string }[],
): string[] {
  const used = repos
    .filter(({ name }) => shown.some(({ repo }) => repo === name))
    .map(({ name, commit, isLocal }) => `${name} (${isLocal ? "your files" : commit.slice(0, 8)})`);
  return used.length > 0 ? [`From ${listSome(used, FILES_LISTED)}.`] : [];
}

/** For example, `go 8,906, c 154 and 3 more`. */
export function listLanguages(counts: Readonly<Record<string, number>>, limit: number): string {
  return listSome(
    Object.entries(counts).map(([name, count]) => `${name} ${formatNumber(count)}`),
    limit,
  );
}

/** The outcome of a command that makes a prompt. `notes` are printed before the totals. */
export function packOutcome(reply: GeneratedContext, ...notes: string[]): Outcome {
  const { text, selectedFiles, metadata } = reply;
  const { ranking, repos, skipped, warnings } = metadata;
  const summary = [
    ...(ranking ? [...explainRanking(ranking), ...explainFiles(reply)] : []),
    ...notes,
    describeTotals(reply),
    ...describeRepos(repos, selectedFiles),
    ...describeGaps(skipped),
  ];
  return { reply, text, contents: ranking ? [] : listFiles(selectedFiles), summary, warnings };
}

function describeTotals({ selectedFiles, fileMap, metadata }: GeneratedContext): string {
  const { totalTokens, maxTokens, tokenizer, signatureFiles } = metadata;
  const budget = maxTokens === undefined ? "" : ` of ${formatNumber(maxTokens)}`;
  const counts = [
    `source from ${plural(selectedFiles.length, "file")}`,
    ...(signatureFiles.length > 0 ? [`signatures from ${formatNumber(signatureFiles.length)} more`] : []),
    `of ${formatNumber(fileMap.totalFiles)} in all`,
  ];
  return `Packed ${formatNumber(totalTokens)}${budget} tokens (${tokenizer}): ${counts.join(", ")}.`;
}

function listFiles(files: readonly SelectedFile[]): string[] {
  const rest = files.slice(FILES_LISTED);
  const restTokens = sum(rest, ({ tokens }) => tokens);
  return [
    ...files.slice(0, FILES_LISTED).map((file) => row(formatNumber(file.tokens), labelOf(file))),
    ...(rest.length > 0 ? [row(formatNumber(restTokens), plural(rest.length, "more file"))] : []),
  ];
}

function explainFiles({ selectedFiles, metadata }: GeneratedContext): string[] {
  const why = (reasons: readonly string[]): string => `  (${reasons.slice(0, REASONS_LISTED).join("; ")})`;
  return [
    ...selectedFiles.map((file) => row(formatNumber(file.tokens), labelOf(file) + why(file.reasons))),
    ...metadata.signatureFiles.map(({ path, reasons }) => row("+", printablePath(path) + why(reasons))),
  ];
}

function row(figure: string, text: string): string {
  return `${figure.padStart(8)}  ${text}`;
}

function labelOf({ whole, ranges, ...file }: SelectedFile): string {
  return printablePath(fullPath(file)) + (whole ? "" : `:${listSome(ranges.map(formatRange), 4)}`);
}

function explainRanking(ranking: NonNullable<GeneratedContext["metadata"]["ranking"]>): string[] {
  return ranking
    .slice(0, RANKS_EXPLAINED)
    .flatMap(({ path, score, signals }) => [printablePath(path), ...explainScore(score, signals)]);
}
