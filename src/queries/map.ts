import type { Skip } from "../core/files.js";
import { byPath } from "../core/paths.js";
import type { Run } from "../core/run.js";
import { auditEntries, warnOfFiles } from "../pack/audit.js";
import { type CodeMap, describeCodeMap } from "../pack/code-map.js";
import { countCollapsed, reportCollapsed } from "../pack/collapse/leave-out.js";
import { countLanguages } from "../pack/file-map.js";
import { fitToBudget } from "../pack/fit.js";
import { type Block, endLine } from "../pack/formats/format.js";
import { partialWarning } from "../pack/overview/candidates.js";
import { addFirstSteps, addSteps } from "../pack/overview/shares.js";
import { createPackContext, type PackContextRequest } from "../pack/pack-context.js";
import { omissionOf } from "../pack/plan/omissions.js";
import { PackFileLoader } from "../pack/plan/pack-file.js";
import { type Omission, Plan } from "../pack/plan/plan.js";
import { signatureBlock } from "../pack/plan/signature-block.js";
import { hasParser } from "../pack/plan/signatures.js";
import { redactedCorpus } from "../pack/redacted-corpus.js";
import { chosenFiles } from "../pack/select/selection.js";
import { skipsFor } from "../pack/select/skips.js";
import type { WorkingSet } from "../rank/working-set.js";
import { type SecretFinding, SecretGuard, type SecretMode } from "../secrets/guard.js";
import { noticeFor } from "../secrets/marker.js";
import type { Corpus } from "../snapshot/corpus.js";
import { shownPath } from "../text/shown-path.js";
import { plural } from "../text/wording.js";
import type { Tokenizer } from "../tokens/tokenizer.js";
import { chooseSignatures } from "./map-signatures.js";

export interface MapRequest extends PackContextRequest {
  budget: number;
  tokenizer: Tokenizer;
  secrets: SecretMode;
}

export interface RenderedCodeMap extends CodeMap {
  text: string;
  totalTokens: number;
  /** The chosen files that have no parser, by language. */
  unparsedLanguages: Record<string, number>;
  /** Files with symbols that the budget left out, and collapsed files. */
  omitted: Omission[];
  skipped: Skip[];
  secrets: SecretFinding[];
  /** Whether the references and scores are based on all files. */
  index: "complete" | "partial";
  workingSet: WorkingSet;
}

/** Maps the signatures of the selected files. If they do not all fit, the most informative are kept. */
export async function mapCode(corpus: Corpus, request: MapRequest, run: Run): Promise<RenderedCodeMap> {
  const { budget, tokenizer } = request;
  const block = ({ path, body }: Block): string => `${shownPath(corpus, path)}\n${body}\n`;
  const guard = new SecretGuard(request.secrets);
  const loader = new PackFileLoader(redactedCorpus(corpus, guard), {
    format: { block },
    tokenizer,
    lineNumbers: false,
  });
  const context = await createPackContext(corpus, request, loader, run);
  const { selection, collapser } = context;
  const chosen = chosenFiles(selection);
  const { wanted, order, scorer } = await chooseSignatures(context, collapser.keep(chosen), budget);
  const collapsed = reportCollapsed(collapser, chosen.filter(hasParser), run);
  const counts = new Map(Array.from(wanted, ([{ file }, { length }]) => [file, length]));
  // A file that was not parsed may have symbols.
  const mappable = collapser.keep(chosen).filter((file) => hasParser(file) && counts.get(file) !== 0);
  const collapsedCounts = countCollapsed(collapsed.map(({ reason }) => reason));
  const footer = (files: number): string =>
    [...(files > 0 ? [plural(files, "more file")] : []), ...collapsedCounts]
      .map((line) => `… ${line}\n`)
      .join("");

  const { plan, entries, text, tokens } = await fitToBudget(
    budget,
    tokenizer.count(footer(mappable.length)),
    async (room) => {
      const plan = new Plan(room, Number.POSITIVE_INFINITY);
      addFirstSteps(plan, order.firstSteps, [], room);
      [order.exported, order.internal, order.side].every((steps) => addSteps(plan, steps, [], room));
      const entries = [...plan.entries.values()].sort((a, b) => byPath(a.packFile.file, b.packFile.file));
      const blocks = entries.flatMap((entry) => signatureBlock(entry) ?? []);
      const map = blocks.map(block).join("") + footer(mappable.length - entries.length);
      const text = map + endLine(noticeFor(map) ?? "");
      return { plan, entries, text, tokens: tokenizer.count(text) };
    },
  );

  // A file without symbols can still import, export, or have failed to parse.
  const bare = [...wanted.keys()].filter(({ file }) => counts.get(file) === 0);
  const all = [
    ...entries,
    ...bare.map((packFile) => ({ packFile, ranges: [], signatures: new Set<never>(), reasons: [] })),
  ];
  const mapped = await auditEntries(
    all.sort((a, b) => byPath(a.packFile.file, b.packFile.file)),
    context,
    guard,
  );
  const cut = mappable.filter(
    (file) => (plan.entries.get(file.path)?.signatures.size ?? 0) < (counts.get(file) ?? 1),
  );
  const unparsed = selection.named.filter(({ file, literal }) => literal && !hasParser(file));
  warnOfFiles(
    run,
    "No parser for the language, so no signatures",
    unparsed.map(({ file }) => [file]),
  );
  if (mappable.length + collapsed.length === 0 && chosen.length > unparsed.length)
    run.warn("These files have no symbols that repobrief can read.");
  if (cut.length > 0 && !scorer.graph.isComplete) run.warn(partialWarning(chosen));
  return {
    text,
    totalTokens: tokens,
    unparsedLanguages: countLanguages(chosen.filter((file) => !hasParser(file))),
    ...describeCodeMap(mapped, scorer),
    omitted: [...selection.refused, ...cut.map(({ path }) => omissionOf(plan, path)), ...collapsed],
    skipped: skipsFor(await corpus.skipped(), selection),
    secrets: guard.report(run),
    index: scorer.graph.isComplete ? "complete" : "partial",
    workingSet: context.boost.workingSet,
  };
}
