import type { CorpusFile } from "../core/files.js";
import type { CodeSymbol } from "../core/outline.js";
import { type Order, orderSignatures } from "../pack/overview/shares.js";
import { survey } from "../pack/overview/survey.js";
import type { Sheet } from "../pack/plan/sheet.js";
import { hasParser, withinParts } from "../pack/plan/signatures.js";
import type { Surveyor } from "../pack/surveyor.js";
import { loadScorer, PARSE_BYTES, type Scorer } from "../rank/scorer.js";

/** The files that were read, with their wanted symbols, and the order in which to show those. */
interface Choice {
  wanted: Map<Sheet, CodeSymbol[]>;
  order: Order;
  scorer: Scorer;
}

/** With a budget, as an overview would. Without one, all of them. */
export async function chooseSignatures(
  surveyor: Surveyor,
  files: readonly CorpusFile[],
  budget: number,
): Promise<Choice> {
  const { selection, sheets, collapser } = surveyor;
  const parts = new Map(selection.named.map((named) => [named.file, named.parts]));
  const wantedIn = (loaded: readonly Sheet[]): Choice["wanted"] =>
    new Map(loaded.map((sheet) => [sheet, sheet.outline.symbols.filter(withinParts(parts.get(sheet.file)))]));
  const maxParseBytes = selection.isExplicit ? PARSE_BYTES.fewFiles : PARSE_BYTES.wholeRepository;
  if (Number.isFinite(budget)) {
    const found = await survey(surveyor, files, { tokens: budget, maxParseBytes });
    const order = orderSignatures(found, ({ file }, symbol) => withinParts(parts.get(file))(symbol) > 0);
    return { wanted: wantedIn(found.candidates.map(({ sheet }) => sheet)), order, scorer: found.scorer };
  }
  const shown = await collapser.inspect(files.filter(hasParser));
  const wanted = wantedIn(await sheets.withOutlines(shown));
  const offered = Array.from(wanted, ([sheet, symbols]) => ({ sheet, symbols })).filter(
    ({ symbols }) => symbols.length > 0,
  );
  return {
    wanted,
    order: { openings: [], offered, internal: [], side: [] },
    scorer: await loadScorer(surveyor, shown, maxParseBytes),
  };
}
