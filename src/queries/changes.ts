import { groupBy, required } from "../core/collections.js";
import { type CodeSymbol, qualifiedName, rangeOf, type SymbolKind } from "../core/outline.js";
import { mergeRanges, subtractRanges } from "../core/ranges.js";
import type { Run } from "../core/run.js";
import { warnOfProblems } from "../pack/audit.js";
import { type SecretFinding, SecretGuard, type SecretMode } from "../secrets/guard.js";
import type { Corpus } from "../snapshot/corpus.js";
import { encodingWarnings } from "../text/encodings.js";
import { Lines } from "../text/lines.js";

export interface SymbolChange {
  path: string;
  change: "added" | "modified" | "deleted";
  name: string;
  kind: SymbolKind;
  parent?: string;
  /** The line in the newer version or, for a deleted symbol, in the older version. */
  line: number;
  signature: string;
}

/**
 * A symbol and its text without its members' text, so that a class does not change when only a method does.
 */
interface Version {
  symbol: CodeSymbol;
  text: string;
}

/** The symbols that differ between two corpora, within the paths that are known to differ. */
export async function changedSymbols(
  sides: readonly [before: Corpus, after: Corpus],
  paths: readonly string[],
  { secrets, run }: { secrets: SecretMode; run: Run },
): Promise<{ symbols: SymbolChange[]; secrets: SecretFinding[] }> {
  const guard = new SecretGuard(secrets);
  const before = await versionsIn(sides[0], paths, run);
  const after = await versionsIn(sides[1], paths, run);
  const symbols: SymbolChange[] = [];
  for (const path of paths) {
    for (const [change, symbol] of compare(await before(path), await after(path))) {
      const { name, kind, parent, line, signature } = symbol;
      const side = sides[change === "deleted" ? 0 : 1];
      const read = (): Promise<string> => side.text({ repo: "", path });
      await guard.checkExcerpt(path, signature, { startLine: line, endLine: symbol.endLine }, read);
      symbols.push({
        path,
        change,
        name: guard.clean(name),
        kind,
        ...(parent && { parent: guard.clean(parent) }),
        line,
        signature: await guard.cleanExcerpt(signature, read),
      });
    }
    await run.pause();
  }
  return { symbols, secrets: guard.report(run) };
}

async function versionsIn(
  corpus: Corpus,
  paths: readonly string[],
  run: Run,
): Promise<(path: string) => Promise<Version[]>> {
  const wanted = new Set(paths);
  const files = (await corpus.files()).filter(({ path }) => wanted.has(path));
  const outlines = await corpus.outlines(files);
  const parsed = files.map((file, index) => ({ file, outline: required(outlines[index], "an outline") }));
  warnOfProblems(run, parsed);
  for (const warning of encodingWarnings(files, run)) run.warn(warning);

  const byPath = new Map(parsed.map((each) => [each.file.path, each]));
  return async (path) => {
    const found = byPath.get(path);
    if (!found || found.outline.symbols.length === 0) return [];
    const lines = new Lines(await corpus.text(found.file));
    const members = groupBy(found.outline.symbols, ({ container }) => container);
    return found.outline.symbols.map((symbol, index) => {
      const own = subtractRanges(rangeOf(symbol), mergeRanges((members.get(index) ?? []).map(rangeOf)));
      const text = own.map((range) => lines.slice(range)).join("");
      return { symbol, text: `${symbol.signature}\n${text.replace(/\n+/g, "\n").trimEnd()}` };
    });
  };
}

function compare(
  before: readonly Version[],
  after: readonly Version[],
): [SymbolChange["change"], CodeSymbol][] {
  const changes: [SymbolChange["change"], CodeSymbol][] = [];
  const old = new Set(before);
  const fresh = new Set(after);
  // Overloads share a name, so they are paired first by text, then by signature, and finally by name alone.
  const likenesses = [
    (each: Version): string => each.text,
    (each: Version): string => each.symbol.signature,
    (): string => "",
  ];
  for (const likeness of likenesses) {
    const keyOf = (each: Version): string =>
      `${each.symbol.kind} ${qualifiedName(each.symbol)} ${likeness(each)}`;
    const partners = groupBy(old, keyOf);
    for (const each of fresh) {
      const partner = partners.get(keyOf(each))?.shift();
      if (!partner) continue;
      old.delete(partner);
      fresh.delete(each);
      if (partner.text !== each.text) changes.push(["modified", each.symbol]);
    }
  }
  for (const { symbol } of fresh) changes.push(["added", symbol]);
  for (const { symbol } of old) changes.push(["deleted", symbol]);
  return changes.filter(([, { kind }]) => kind !== "block").sort((a, b) => a[1].line - b[1].line);
}
