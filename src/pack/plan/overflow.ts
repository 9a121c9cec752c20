import type { CorpusFile } from "../../core/files.js";
import { fileImportance } from "../../rank/importance.js";
import { plural } from "../../text/wording.js";
import type { Named } from "../select/selection.js";
import { shortfall } from "./omissions.js";
import type { Plan } from "./plan.js";
import type { Sheets } from "./sheet.js";
import { hiddenSymbolCount } from "./signature-block.js";
import { addMainSignatures, addSignatures, hasParser, withinParts, worthMapping } from "./signatures.js";

/** Fewer tokens than this buy too few lines to be of use. */
const LEAST_EXCERPT = 80;

/** Gives what did not fit as signatures; or, where a file has none or only a part was named, its first lines. */
export async function addOverflow(
  plan: Plan,
  sheets: Sheets,
  overflow: readonly Named[],
  limit: number,
): Promise<void> {
  const reasons = ["did not fit whole"];
  const literal = overflow.filter((each) => each.literal).map(({ file }) => file);
  const tokens = Math.min(limit, plan.room) - plan.used;
  const files = new Set([
    ...worthMapping(literal, tokens),
    ...worthMapping(
      overflow.map(({ file }) => file),
      tokens,
    ),
  ]);
  const chosen = overflow.filter(({ file }) => files.has(file));
  const wishes = (await sheets.withOutlines(chosen.map(({ file }) => file))).map((sheet, index) => {
    const { literal, parts } = chosen[index] as Named;
    return {
      sheet,
      reasons,
      parts,
      interest: withinParts(parts),
      weight: literal ? 10 : fileImportance(sheet.file),
    };
  });
  addSignatures(plan, wishes, limit);

  const unmapped = wishes.filter(({ sheet, parts }) => parts || sheet.outline.symbols.length === 0);
  for (const [index, wish] of unmapped.entries()) {
    const share = (Math.min(limit, plan.room) - plan.used) / (unmapped.length - index);
    if (share < LEAST_EXCERPT || !plan.admits(wish.sheet.file.path)) continue;
    await sheets.withText([wish.sheet.file]);
    const shareLimit = plan.used + share;
    for (const part of wish.parts ?? [wish.sheet.lines.all]) plan.addLeadingLines(wish, part, shareLimit);
  }
}

/** Adds the signatures of files that were asked for that way. Gives the number that lack some. */
export async function addMapped(
  plan: Plan,
  sheets: Sheets,
  files: readonly CorpusFile[],
  limit: number,
): Promise<number> {
  const wanted = { files: files.filter(hasParser), reasons: ["matches a map pattern"] };
  const loaded = await addMainSignatures(plan, sheets, wanted, limit);
  const symbolFree = new Set(
    loaded.filter(({ outline }) => outline.symbols.length === 0).map(({ file }) => file),
  );
  let cut = 0;
  for (const file of files) {
    const entry = plan.entries.get(file.path);
    if (symbolFree.has(file) || !hasParser(file))
      plan.omitted.set(file.path, { path: file.path, reason: "has no symbols to map" });
    else if (!entry || hiddenSymbolCount(entry) > 0) {
      plan.omitted.set(file.path, shortfall(plan, file.path));
      cut++;
    }
  }
  return cut;
}

export function mapWarnings(cut: number): string[] {
  return cut > 0 ? [`Not all signatures fit for ${plural(cut, "file")} that a map pattern matches.`] : [];
}
