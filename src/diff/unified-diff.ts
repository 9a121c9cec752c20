import { sum } from "../core/collections.js";
import type { SecretGuard } from "../secrets/guard.js";
import { findSecrets, redactSecrets } from "../secrets/secrets.js";
import { cutLine } from "../text/truncation.js";
import { plural, printablePath } from "../text/wording.js";
import type { ChangedFile, DiffSecret, DiffStats, FileDiff, Hunk } from "./diff.js";

/** A hunk's line, with the numbers that it has, or would have, in the two versions. */
export interface Row {
  text: string;
  oldLine: number;
  newLine: number;
}

const HUNK_HEADER = /^@@ -(\d{1,15})(,0)?(?:,\d+)? \+(\d{1,15})(,0)?(?:,\d+)? @@/;

export const isInOld = (line: string): boolean => line[0] === " " || line[0] === "-";
export const isInNew = (line: string): boolean => line[0] === " " || line[0] === "+";
export const isChange = (line: string): boolean => line[0] === "+" || line[0] === "-";

/** Parses one file's hunks, skipping everything before the first hunk header. */
export function parseHunks(lines: Iterable<string>): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of lines) {
    const header = line[0] === "@" && HUNK_HEADER.exec(line);
    if (header) hunks.push({ oldStart: startOf(header, 1), newStart: startOf(header, 3), lines: [] });
    else if (/^[ +\\-]/.test(line)) hunks.at(-1)?.lines.push(line);
  }
  return hunks.filter(({ lines: own }) => own.length > 0);
}

/** For a side with no lines, the header gives the number of the preceding line. */
function startOf(header: RegExpExecArray, group: number): number {
  return Math.max(1, Number(header[group]) + (header[group + 1] ? 1 : 0));
}

export function rowsOf({ oldStart, newStart, lines }: Hunk): Row[] {
  let [oldLine, newLine] = [oldStart, newStart];
  return lines.map((text) => ({
    text,
    oldLine: isInOld(text) ? oldLine++ : oldLine,
    newLine: isInNew(text) ? newLine++ : newLine,
  }));
}

/** Truncates the hunks to their first `count` lines in total. */
export function leadingLines(hunks: readonly Hunk[], count: number): Hunk[] {
  const kept: Hunk[] = [];
  let left = count;
  for (const hunk of hunks) {
    if (left <= 0) break;
    kept.push({ ...hunk, lines: hunk.lines.slice(0, left) });
    left -= hunk.lines.length;
  }
  return kept;
}

/** Counts the file's changed lines that are missing from its hunks. */
export function missingChanges({ additions, deletions, hunks }: FileDiff): number {
  return additions + deletions - sum(hunks, ({ lines }) => sum(lines, (line) => Number(isChange(line))));
}

/** Formats a file's diff as `git diff` does. `within` names the symbol in which a hunk starts. */
export function writeDiff(file: FileDiff, within?: (hunk: Hunk) => string | undefined): string {
  const { path, oldPath = path, status, hunks } = file;
  const span = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  const writeHunk = (hunk: Hunk): string => {
    const { oldStart, newStart, lines } = hunk;
    const spans = `-${span(oldStart, lines.filter(isInOld).length)} +${span(newStart, lines.filter(isInNew).length)}`;
    return `${`@@ ${spans} @@ ${within?.(hunk) ?? ""}`.trimEnd()}\n${lines.map((line) => `${cutLine(line)}\n`).join("")}`;
  };
  const missing = missingChanges(file);
  return [
    `--- ${status === "added" ? "/dev/null" : printablePath(`a/${oldPath}`)}\n`,
    `+++ ${status === "deleted" ? "/dev/null" : printablePath(`b/${path}`)}\n`,
    ...hunks.map(writeHunk),
    missing > 0 ? `... ${plural(missing, "more changed line")}\n` : "",
  ].join("");
}

export function statsOf(files: readonly ChangedFile[]): DiffStats {
  const [additions, deletions] = [sum(files, (file) => file.additions), sum(files, (file) => file.deletions)];
  return { files: files.length, additions, deletions };
}

export function withoutHunks({ hunks: _, secrets: __, ...file }: FileDiff): ChangedFile {
  return file;
}

/**
 * Finds the secrets that the hunks show from one version of a file. `text` is that
 * version from `firstLine` on.
 */
export function secretsShown(
  hunks: readonly Hunk[],
  side: "oldLine" | "newLine",
  text: string,
  firstLine = 1,
): DiffSecret[] {
  const found = findSecrets(text);
  if (found.length === 0) return [];
  const redacted = redactSecrets(text).split("\n");
  const byLine = new Map<number, { kind: string; line: number }>();
  for (const { kind, line, endLine } of found)
    for (let at = line; at <= endLine; at++) byLine.set(at, { kind, line: line + firstLine - 1 });
  return hunks.flatMap((each, hunk) =>
    rowsOf(each).flatMap((row, index) => {
      const at = row[side] - firstLine + 1;
      const secret = (side === "oldLine" ? isInOld : isInNew)(row.text) && byLine.get(at);
      return secret ? { hunk, index, ...secret, redacted: row.text[0] + (redacted[at - 1] ?? "") } : [];
    }),
  );
}

function secretsOf({ secrets, hunks }: FileDiff): DiffSecret[] {
  const inHunk = (each: Hunk, hunk: number): DiffSecret[] => {
    const textOf = (isIn: typeof isInOld): string =>
      each.lines.flatMap((line) => (isIn(line) ? line.slice(1) : [])).join("\n");
    return [
      ...secretsShown([each], "oldLine", textOf(isInOld), each.oldStart),
      ...secretsShown([each], "newLine", textOf(isInNew), each.newStart),
    ].map((secret) => ({ ...secret, hunk }));
  };
  return secrets ?? hunks.flatMap(inHunk);
}

/**
 * Redacts a diff as the guard's mode requires. Call `check` with the number of lines that are finally shown.
 */
export function guardDiff(
  file: FileDiff,
  guard: SecretGuard,
): { file: FileDiff; check(shownLines: number): void } {
  const secrets = secretsOf(file);
  const hunks = file.hunks.map((hunk) => ({ ...hunk, lines: [...hunk.lines] }));
  // Failing on a removed line would block the very commit that removes a secret.
  const isRedacted = ({ redacted }: DiffSecret): boolean =>
    guard.mode === "redact" || (guard.mode === "fail" && !isInNew(redacted));
  for (const { hunk, index, redacted } of secrets.filter(isRedacted))
    (hunks[hunk] as Hunk).lines[index] = redacted;
  return {
    file: { ...file, hunks },
    check(shownLines): void {
      const shown = leadingLines(hunks, shownLines);
      for (const secret of secrets) {
        const { hunk, index, kind, line } = secret;
        if (index < (shown[hunk]?.lines.length ?? 0))
          guard.add({ path: file.path, line, kind }, isRedacted(secret));
      }
    },
  };
}
