import type { CorpusFile } from "../core/files.js";
import type { CodeSymbol } from "../core/outline.js";
import { findSignatureCandidates } from "../pack/overview/candidates.js";
import { orderSignatures, type SignatureOrder } from "../pack/overview/shares.js";
import type { PackContext } from "../pack/pack-context.js";
import type { PackFile } from "../pack/plan/pack-file.js";
import { hasParser, withinParts } from "../pack/plan/signatures.js";
import { loadScorer, PARSE_BYTES, type Scorer } from "../rank/scorer.js";

/** The files that were read, their wanted symbols, and the order in which to show those symbols. */
interface ChosenSignatures {
  wanted: Map<PackFile, CodeSymbol[]>;
  order: SignatureOrder;
  scorer: Scorer;
}

/** With a budget, signatures are chosen as for an overview. Without a budget, all are shown. */
export async function chooseSignatures(
  context: PackContext,
  files: readonly CorpusFile[],
  budget: number,
): Promise<ChosenSignatures> {
  const { selection, loader, collapser } = context;
  const parts = new Map(selection.named.map((named) => [named.file, named.parts]));
  const wantedIn = (loaded: readonly PackFile[]): ChosenSignatures["wanted"] =>
    new Map(
      loaded.map((packFile) => [
        packFile,
        packFile.outline.symbols.filter(withinParts(parts.get(packFile.file))),
      ]),
    );
  const maxParseBytes = selection.isExplicit ? PARSE_BYTES.fewFiles : PARSE_BYTES.wholeRepository;
  if (Number.isFinite(budget)) {
    const found = await findSignatureCandidates(context, files, { tokens: budget, maxParseBytes });
    const order = orderSignatures(found, ({ file }, symbol) => withinParts(parts.get(file))(symbol) > 0);
    return {
      wanted: wantedIn(found.candidates.map(({ packFile }) => packFile)),
      order,
      scorer: found.scorer,
    };
  }
  const shown = await collapser.inspect(files.filter(hasParser));
  const wanted = wantedIn(await loader.withOutlines(shown));
  const exported = Array.from(wanted, ([packFile, symbols]) => ({ packFile, symbols })).filter(
    ({ symbols }) => symbols.length > 0,
  );
  return {
    wanted,
    order: { firstSteps: [], exported, internal: [], side: [] },
    scorer: await loadScorer(context, shown, maxParseBytes),
  };
}
