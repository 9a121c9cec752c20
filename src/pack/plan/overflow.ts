import type { CorpusFile } from "../../core/files.js";
import { fileImportance } from "../../rank/importance.js";
import { plural } from "../../text/wording.js";
import type { NamedFile } from "../select/selection.js";
import { omissionOf } from "./omissions.js";
import type { PackFileLoader } from "./pack-file.js";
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

/** Gives what did not fit as signatures; or, where a file has none or only a part was named, its first lines. */
export async function addOverflow(
  plan: Plan,
  loader: PackFileLoader,
  overflow: readonly NamedFile[],
  limit: number,
): Promise<void> {
  const reasons = ["did not fit whole"];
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

  const unmapped = inclusions.filter(({ packFile, parts }) => parts || packFile.outline.symbols.length === 0);
  for (const [index, inclusion] of unmapped.entries()) {
    const share = (Math.min(limit, plan.room) - plan.used) / (unmapped.length - index);
    if (share < LEAST_EXCERPT || !plan.admits(inclusion.packFile.file.path)) continue;
    await loader.withText([inclusion.packFile.file]);
    const shareLimit = plan.used + share;
    for (const part of inclusion.parts ?? [inclusion.packFile.lines.all])
      plan.addLeadingLines(inclusion, part, shareLimit);
  }
}

/** Adds the signatures of files that were asked for that way. Gives the number that lack some. */
export async function addMapped(
  plan: Plan,
  loader: PackFileLoader,
  files: readonly CorpusFile[],
  limit: number,
): Promise<number> {
  const wanted = { files: files.filter(hasParser), reasons: ["matches a map pattern"] };
  const loaded = await addMainSignatures(plan, loader, wanted, limit);
  const symbolFree = new Set(
    loaded.filter(({ outline }) => outline.symbols.length === 0).map(({ file }) => file),
  );
  let cut = 0;
  for (const file of files) {
    const entry = plan.entries.get(file.path);
    if (symbolFree.has(file) || !hasParser(file))
      plan.omitted.set(file.path, { path: file.path, reason: "has no symbols to map" });
    else if (!entry || hiddenSymbolCount(entry) > 0) {
      plan.omitted.set(file.path, omissionOf(plan, file.path));
      cut++;
    }
  }
  return cut;
}

export function mapWarnings(cut: number): string[] {
  return cut > 0 ? [`Not all signatures fit for ${plural(cut, "file")} that a map pattern matches.`] : [];
}
