import type { CorpusFile } from "../../core/files.js";
import { overBudget, type Warning } from "../../core/notice.js";
import { fileImportance } from "../../rank/importance.js";
import { plural } from "../../text/wording.js";
import type { NamedFile } from "../select/selection.js";
import { isShown, omissionOf } from "./omissions.js";
import type { PackFile, PackFileLoader } from "./pack-file.js";
import type { Plan } from "./plan.js";
import { hiddenSymbolCount } from "./signature-block.js";
import {
  addMainSignatures,
  addSignatures,
  hasParser,
  mostImportantFiles,
  withinParts,
} from "./signatures.js";

/** Fewer tokens than this buy too few lines to be of use. */
const LEAST_EXCERPT = 80;
/** After this many files in a row have had no first line that fits, no more are read. */
const MAX_MISSES = 20;
const reasons = ["did not fit whole"];

/** Adds the files that did not fit as signatures. A file without symbols, or a named part, gets its first lines. */
export async function addOverflow(
  plan: Plan,
  loader: PackFileLoader,
  overflow: readonly NamedFile[],
  limit: number,
): Promise<void> {
  const literal = overflow.filter((each) => each.literal).map(({ file }) => file);
  const tokens = Math.min(limit, plan.room) - plan.used;
  const files = new Set([
    ...mostImportantFiles(literal, tokens),
    ...mostImportantFiles(
      overflow.map(({ file }) => file),
      tokens,
    ),
  ]);
  const chosen = overflow.filter(({ file }) => files.has(file));
  const inclusions = (await loader.withOutlines(chosen.map(({ file }) => file))).map((packFile, index) => {
    const { literal, parts } = chosen[index] as NamedFile;
    return {
      packFile,
      reasons,
      parts,
      interest: withinParts(parts),
      weight: literal ? 10 : fileImportance(packFile.file),
    };
  });
  addSignatures(plan, inclusions, limit);

  const unmapped = chosen.filter(
    ({ parts }, index) => parts || inclusions[index]?.packFile.outline.symbols.length === 0,
  );
  await addFirstLines(plan, loader, unmapped, limit);
}

/** Shares what is left among the files. Each gets its first lines, or those of its named parts. */
async function addFirstLines(
  plan: Plan,
  loader: PackFileLoader,
  files: readonly NamedFile[],
  limit: number,
): Promise<void> {
  for (const [index, { file, parts }] of files.entries()) {
    const share = (Math.min(limit, plan.room) - plan.used) / (files.length - index);
    if (share < LEAST_EXCERPT || !plan.admits(file.path)) continue;
    const [packFile, shareLimit] = [await loader.open(file), plan.used + share];
    for (const part of parts ?? [packFile.lines.all])
      plan.addLeadingLines({ packFile, reasons }, part, shareLimit);
  }
}

/**
 * Spends the remaining room on files that are still cut. Individually named files share it first, and then each file
 * takes what it can.
 */
export async function addRest(
  plan: Plan,
  loader: PackFileLoader,
  overflow: readonly NamedFile[],
  limit: number,
): Promise<void> {
  const cut = overflow.filter((each) => !isShown(plan, each));
  await addFirstLines(
    plan,
    loader,
    cut.filter(({ literal }) => literal),
    limit,
  );
  let misses = 0;
  for (const each of cut.filter(({ file }) => plan.admits(file.path))) {
    const before = plan.used;
    if (misses > MAX_MISSES || limit - before < LEAST_EXCERPT) return;
    await addFirstLines(plan, loader, [each], limit);
    misses = plan.used > before || isShown(plan, each) ? 0 : misses + 1;
  }
}

export const NO_SYMBOLS = "has no symbols to map";

/** Adds the signatures of the files that were requested as a code map. Returns how many are incomplete. */
export async function addMapped(
  plan: Plan,
  loader: PackFileLoader,
  files: readonly CorpusFile[],
  limit: number,
): Promise<number> {
  const read = new Map<CorpusFile, PackFile>();
  const isCut = (file: CorpusFile): boolean => {
    const entry = plan.entries.get(file.path);
    return entry ? hiddenSymbolCount(entry) > 0 : read.get(file)?.outline.symbols.length !== 0;
  };
  // Only as many files are read as would usually fill the room. If they all fit, more are read.
  for (let waiting = files.filter(hasParser); waiting.length > 0; ) {
    const wanted = { files: waiting, reasons: ["matches a map pattern"] };
    const loaded = await addMainSignatures(plan, loader, wanted, limit);
    for (const packFile of loaded) read.set(packFile.file, packFile);
    waiting = loaded.some(({ file }) => isCut(file)) ? [] : waiting.filter((file) => !read.has(file));
  }
  let cut = 0;
  for (const file of files) {
    if (!hasParser(file) || read.get(file)?.outline.symbols.length === 0)
      plan.omitted.set(file.path, { path: file.path, reason: NO_SYMBOLS });
    else if (isCut(file)) {
      plan.omitted.set(file.path, omissionOf(plan, file.path));
      cut++;
    } else plan.omitted.delete(file.path);
  }
  return cut;
}

export function mapWarnings(cut: number): Warning[] {
  return cut > 0
    ? [overBudget(`Not all signatures fit for ${plural(cut, "file")} that a map pattern matches.`)]
    : [];
}
