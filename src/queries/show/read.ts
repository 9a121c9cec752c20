import type { FromFolder } from "../../core/current-folder.js";
import { roleOf } from "../../core/file-role.js";
import { findPath } from "../../core/lists.js";
import { type CodeSymbol, isCallable, type LineRange, rangeOf, type SymbolKind } from "../../core/outline.js";
import { mergeRanges, overlaps } from "../../core/ranges.js";
import type { Run } from "../../core/run.js";
import { keyOf, type Place } from "../../graph/graph.js";
import { MAX_CANDIDATES } from "../../graph/guesses.js";
import type { SecretGuard } from "../../secrets/guard.js";
import { findSecrets, type SecretMatch } from "../../secrets/secrets.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { Symbols } from "../../snapshot/symbols.js";
import { encodingWarnings } from "../../text/encodings.js";
import { Lines } from "../../text/lines.js";
import { CONTEXT_LINES } from "../../text/truncation.js";
import { declaringLine } from "../refs/declarations.js";
import { findSubjects, type Subject } from "../refs/subjects.js";
import { findNeighbours, type Neighbour, type Neighbours } from "./neighbours.js";
import { withWholePath } from "./targets.js";

/** One symbol, file or range, before it is fitted to a budget. */
export interface Excerpt extends Neighbours, FromFolder {
  target: string;
  path: string;
  name?: string;
  kind: SymbolKind | "file" | "lines";
  /** The lines of the whole file, redacted if requested. */
  lines: Lines;
  secrets: SecretMatch[];
  /** All of the target's lines. Overloads and a Go type's methods produce several ranges. */
  ranges: LineRange[];
  /** The declaring lines of the target and its members. The list is empty if the target has no members. */
  declarations: number[];
  /** The line that the target names, which truncation must keep. */
  focus?: number;
}

/** A target with too many meanings to show them all. */
export interface AmbiguousTarget extends FromFolder {
  target: string;
  candidates: Omit<Neighbour, "confidence">[];
}

/** A folder or a pattern with more files than this is listed instead of shown. */
const MAX_FILES = 8;

export async function readTarget(
  corpus: Corpus,
  target: string,
  guard: SecretGuard,
  run: Run,
): Promise<(Excerpt | AmbiguousTarget)[]> {
  const [all, { currentFolder }] = [await corpus.files(), corpus];
  const files = { get: (path: string) => findPath(all, path) };
  const [graph, symbols] = [await corpus.graph(), new Symbols(corpus, files)];
  const sources = { corpus, files, graph, symbols, run };
  const {
    subjects,
    isAmbiguous,
    lines: named,
  } = await withWholePath(corpus, target, (each) => findSubjects(each, sources));
  const isSource = ({ place }: Subject): number => Number(roleOf(place.path) === "source");
  subjects.sort((a, b) => isSource(b) - isSource(a));
  const cleaned = <T extends { name?: string }>(item: T): T =>
    item.name === undefined ? item : { ...item, name: guard.clean(item.name) };
  if (subjects.length > (isAmbiguous ? MAX_CANDIDATES : MAX_FILES)) {
    const candidates = subjects.map(({ place }) =>
      cleaned({ name: symbols.nameOf(place), path: place.path, line: symbols.at(place)?.line ?? 1 }),
    );
    return [{ target, candidates, currentFolder }];
  }

  const excerpts: Excerpt[] = [];
  for (const subject of subjects) {
    const { place } = subject;
    const [{ file, outline }, symbol] = [symbols.unit(place.path), symbols.at(place)];
    const text = await corpus.text(file);
    const secrets = findSecrets(text);
    const lines = new Lines(secrets.length > 0 ? guard.clean(text) : text);
    const range = named && rangeNamed(named, symbol, lines);
    const own = subject.places
      .filter(({ path }) => path === file.path)
      .flatMap((each) => symbols.allAt(each));
    const ranges = range ? [range] : symbol ? mergeRanges(own.map(rangeOf)) : [lines.all];
    const members = outline.symbols.filter((each) => ranges.some((one) => overlaps(one, rangeOf(each))));
    const hasMembers = members.length > 1 && (range || !symbol || !isCallable(symbol.kind));
    const { lists, elsewhere } = await findNeighbours(
      range ? subjectsIn(range, place, symbols) : [subject],
      range && [range],
      sources,
    );
    for (const list of Object.values(lists))
      for (const [at, each] of list.entries()) list[at] = cleaned(each);
    for (const warning of encodingWarnings([file], corpus)) run.warn(warning);
    excerpts.push({
      ...cleaned({ name: range && !isInside(range, symbol) ? undefined : symbols.nameOf(place) }),
      target,
      currentFolder,
      path: file.path,
      kind: range ? "lines" : (symbol?.kind ?? "file"),
      lines,
      secrets,
      ranges,
      declarations: hasMembers ? members.map((each) => declaringLine(each, lines)) : [],
      focus: named?.startLine === named?.endLine ? named?.startLine : undefined,
      lists,
      elsewhere,
    });
  }
  return excerpts;
}

/**
 * Interprets the named lines. A single line means its enclosing symbol or, outside any symbol, the lines
 * around it. Line 1 outside any symbol means the whole file. Returns undefined for a symbol or a file.
 */
function rangeNamed(named: LineRange, symbol: CodeSymbol | undefined, lines: Lines): LineRange | undefined {
  const { startLine, endLine } = named;
  if (startLine < endLine) return named;
  if (symbol || startLine === 1) return undefined;
  return {
    startLine: Math.max(1, startLine - CONTEXT_LINES),
    endLine: Math.min(lines.count, endLine + CONTEXT_LINES),
  };
}

function isInside({ endLine }: LineRange, symbol: CodeSymbol | undefined): boolean {
  return symbol !== undefined && endLine <= symbol.endLine;
}

/** Finds the innermost symbols in a range. The enclosing place is used only if the range has no symbols. */
function subjectsIn({ startLine, endLine }: LineRange, first: Place, symbols: Symbols): Subject[] {
  const places = new Map<string, Place>();
  for (let line = startLine; line <= endLine; line++) {
    const place = symbols.around(first.path, line);
    const symbol = symbols.at(place);
    if (symbol && (symbol.line >= startLine || isCallable(symbol.kind))) places.set(keyOf(place), place);
  }
  return (places.size > 0 ? [...places.values()] : [first]).map((place) => ({ place, places: [place] }));
}
