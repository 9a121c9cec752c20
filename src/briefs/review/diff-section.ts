import { fitDiff, lineCountOf, shortfalls } from "../../builders/fit-diff.js";
import { relativePath, seenFrom } from "../../core/current-folder.js";
import { findPath } from "../../core/lists.js";
import { overBudget } from "../../core/notice.js";
import { type LineRange, qualifiedName } from "../../core/outline.js";
import type { FileDiff, Hunk } from "../../diff/diff.js";
import { isChange, missingChanges, writeDiff } from "../../diff/unified-diff.js";
import type { BriefContext } from "../../pack/plan/brief.js";
import { formatNumber, plural } from "../../text/wording.js";
import type { SectionWriter } from "../sections.js";
import type { ChangedCode } from "./changed-code.js";
import { shownLines, widen } from "./widen.js";

const HEADING = { name: "diff", note: "with the functions that the changes lie in", language: "diff" };
/** The share that is reserved for the symbol names in the hunks' headings. */
const NAMES_SHARE = 0.03;

export interface DiffSource {
  files: readonly FileDiff[];
  code: ReadonlyMap<string, ChangedCode>;
  /** Tells the secret guard how many of a file's diff lines are shown. */
  check(path: string, shownLines: number): void;
}

/**
 * Adds the diff within `most` tokens, and then widens its hunks up to `widest` tokens. Returns the lines shown of each
 * file.
 */
export async function addDiff(
  writer: SectionWriter,
  { files, code, check }: DiffSource,
  context: BriefContext,
  { most, widest }: { most: number; widest: number },
): Promise<Map<string, LineRange[]>> {
  const { count } = context.tokenizer;
  const all = await context.corpus.files();
  const isGenerated = (path: string): boolean => {
    const file = findPath(all, path);
    return file !== undefined && context.collapser.reasonFor(file) !== undefined;
  };
  const frame = writer.costOf({ ...HEADING, body: "<" });
  const narrow = fitDiff(
    files,
    Math.max(0, Math.floor(most * (1 - NAMES_SHARE) - frame)),
    count,
    isGenerated,
  );
  const write = (file: FileDiff): string =>
    writeDiff(
      {
        ...seenFrom(context.corpus, file),
        oldPath: file.oldPath && relativePath(context.corpus, file.oldPath),
      },
      (hunk) => ownerOf(hunk, code.get(file.path)),
    );

  let left = widest - frame - count(narrow.map(write).join(""));
  const shown = new Map(narrow.map((file) => [file.path, file]));
  const wider = narrow.flatMap((file) => {
    const own = missingChanges(file) === 0 ? code.get(file.path) : undefined;
    const wide = own && widen(file, own.packFile.lines, own.enclosing);
    return wide && lineCountOf(wide) > lineCountOf(file)
      ? { wide, cost: count(write(wide)) - count(write(file)) }
      : [];
  });
  const taken = wider
    .toSorted((a, b) => a.cost - b.cost)
    .filter(({ cost }) => {
      left -= cost;
      return left >= 0;
    });
  for (const { wide } of taken) shown.set(wide.path, wide);

  const audit = async (): Promise<void> => {
    for (const file of narrow) check(file.path, lineCountOf(file));
    for (const { wide } of taken)
      context.guard.checkText(
        wide.path,
        await context.corpus.text({ repo: "", path: wide.path }),
        shownLines(wide),
      );
  };
  writer.add({ ...HEADING, body: [...shown.values()].map(write).join(""), audit });
  const cut = shortfalls(files, [...shown.values()]);
  for (const each of cut) writer.plan.omitted.set(each.path, each);
  if (cut.length > 0)
    writer.warnings.push(
      overBudget(
        `The diff of ${formatNumber(cut.length)} of ${plural(files.length, "file")} is cut. Raise the budget, or review fewer commits.`,
      ),
    );
  else if (taken.length < wider.length)
    writer.warnings.push(
      overBudget(
        `The budget has no room for the enclosing functions of ${plural(wider.length - taken.length, "file")}.`,
      ),
    );
  return new Map(Array.from(shown, ([path, file]) => [path, shownLines(file)]));
}

/** Names the symbol around a hunk's first change, if that symbol starts above the hunk. */
function ownerOf(hunk: Hunk, code: ChangedCode | undefined): string | undefined {
  const first = hunk.newStart + hunk.lines.findIndex(isChange);
  const owner = code?.packFile.outline.symbols.findLast(
    ({ line, endLine }) => line < hunk.newStart && first <= endLine,
  );
  return owner && qualifiedName(owner).replace(/\s+/g, " ");
}
