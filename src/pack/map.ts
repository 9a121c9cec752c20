import type { SecretMode } from "../config/values.js";
import type { Corpus, Skip } from "../core/corpus.js";
import { byPath } from "../core/paths.js";
import type { Run } from "../core/run.js";
import { fileImportance } from "../rank/importance.js";
import type { Tokenizer } from "../text/tokenizer.js";
import { plural, printablePath } from "../text/wording.js";
import { auditEntries, warnOfFiles } from "./audit.js";
import { type CodeMap, describeCodeMap } from "./code-map.js";
import { countLanguages } from "./file-map.js";
import { fitToBudget } from "./fit.js";
import type { Block } from "./formats/format.js";
import { shortfall } from "./plan/omissions.js";
import { type Omission, Plan } from "./plan/plan.js";
import { Sheets } from "./plan/sheet.js";
import { addSignatures, hasParser, signatureBlock, withinParts, worthMapping } from "./plan/signatures.js";
import { type SecretFinding, SecretGuard } from "./secret-guard.js";
import { chosenFiles, type SelectionRequest, select } from "./select/selection.js";

export interface MapRequest {
  selection: SelectionRequest;
  budget: number;
  tokenizer: Tokenizer;
  secrets: SecretMode;
}

export interface RenderedCodeMap extends CodeMap {
  text: string;
  totalTokens: number;
  /** The chosen files that have no parser, by language. */
  unparsedLanguages: Record<string, number>;
  /** Files with symbols that the budget left out. */
  omitted: Omission[];
  skipped: Skip[];
  secrets: SecretFinding[];
}

function block({ path, body }: Block): string {
  return `${printablePath(path)}\n${body}\n`;
}

function footer(files: number): string {
  return files > 0 ? `… ${plural(files, "more file")}\n` : "";
}

/** The signatures of the chosen files: all of them, or the most telling that fit. */
export async function mapCode(corpus: Corpus, request: MapRequest, run: Run): Promise<RenderedCodeMap> {
  const { budget, tokenizer } = request;
  const guard = new SecretGuard(request.secrets);
  const selection = await select(corpus, request.selection, run);
  const chosen = chosenFiles(selection);
  const files = chosen.filter(hasParser);
  const parts = new Map(selection.named.map((named) => [named.file, named.parts]));
  const sheets = new Sheets(guard.cleaned(corpus), { format: { block }, tokenizer, lineNumbers: false });
  const loaded = await sheets.withOutlines(worthMapping(files, budget));
  const wishes = loaded.map((sheet) => ({
    sheet,
    reasons: [],
    weight: fileImportance(sheet.file),
    interest: withinParts(parts.get(sheet.file)),
  }));
  const wanted = new Map(
    wishes.map(({ sheet, interest }) => [sheet.file, sheet.outline.symbols.filter(interest)]),
  );
  // A file that was not parsed may have symbols.
  const mappable = files.filter((file) => wanted.get(file)?.length !== 0);

  const { plan, entries, text, tokens } = await fitToBudget(
    budget,
    tokenizer.count(footer(mappable.length)),
    async (room) => {
      const plan = new Plan(room, Number.POSITIVE_INFINITY);
      addSignatures(plan, wishes, room);
      const entries = [...plan.entries.values()].sort((a, b) => byPath(a.sheet.file, b.sheet.file));
      const blocks = entries.flatMap((entry) => signatureBlock(entry) ?? []);
      const text = blocks.map(block).join("") + footer(mappable.length - entries.length);
      return { plan, entries, text, tokens: tokenizer.count(text) };
    },
  );

  // A file without symbols can still import, export, or have failed to parse.
  const bare = loaded.filter(({ file }) => wanted.get(file)?.length === 0);
  const all = [
    ...entries,
    ...bare.map((sheet) => ({ sheet, ranges: [], signatures: new Set<never>(), reasons: [] })),
  ];
  const mapped = await auditEntries(
    all.sort((a, b) => byPath(a.sheet.file, b.sheet.file)),
    { corpus, guard, run },
  );
  const cut = mappable.filter(
    (file) => (plan.entries.get(file.path)?.signatures.size ?? 0) < (wanted.get(file)?.length ?? 1),
  );
  const unparsed = selection.named.filter(({ file, literal }) => literal && !hasParser(file));
  warnOfFiles(
    run,
    "No parser for the language, so no signatures",
    unparsed.map(({ file }) => [file]),
  );
  if (mappable.length === 0 && chosen.length > unparsed.length)
    run.warn("These files have no symbols that repobrief can read.");
  return {
    text,
    totalTokens: tokens,
    unparsedLanguages: countLanguages(chosen.filter((file) => !hasParser(file))),
    ...describeCodeMap(mapped),
    omitted: [...selection.refused, ...cut.map(({ path }) => shortfall(plan, path))],
    skipped: [...(await corpus.skipped())],
    secrets: guard.report(run),
  };
}
