import { getOrCreate, groupBy } from "../../core/collections.js";
import { roleOf } from "../../core/file-role.js";
import type { CorpusFile } from "../../core/files.js";
import type { CodeSymbol } from "../../core/outline.js";
import { byPath, subjectNameOf } from "../../core/paths.js";
import type { Run } from "../../core/run.js";
import { type Graph, keyOf, type Place } from "../../graph/graph.js";
import type { Corpus } from "../../snapshot/corpus.js";
import type { Symbols } from "../../snapshot/symbols.js";
import { hasGeneratedName, hasGeneratedText } from "../../text/generated.js";
import { Lines } from "../../text/lines.js";
import { indirectSpellingsOfFile, indirectSpellingsOfSymbol } from "./indirect-spellings.js";
import { type Occurrence, occurrencesOf, startOfList } from "./occurrences.js";
import type { Step } from "./reach.js";
import { type Spelling, spellingsOfFile, spellingsOfSymbol } from "./spellings.js";

/** A line that contains a target's name but has no link to it. */
export interface TextMatch {
  line: number;
  kind: "use" | "string" | "comment";
  /** The symbol, or else the file, that contains the line. */
  within: Place;
  target: Place;
}

/**
 * Counts the unlisted lines with the name. If there are no matches and all counts are 0,
 * the name occurs nowhere else.
 */
export interface TextCounts {
  /** Lines past the limit, and those where the name is an everyday word in prose, or a variable. */
  omitted: number;
  /** Lines that define another symbol or file of that name, or are linked to one. */
  namesakes: number;
  /** Files that may have the name, and were not read. */
  unreadFiles: number;
}

export interface Unlinked extends TextCounts {
  /** The matches, likeliest uses first. */
  matches: TextMatch[];
}

export interface TextSources {
  corpus: Corpus;
  graph: Graph;
  symbols: Symbols;
  run: Run;
}

interface Wanted extends Spelling {
  target: Place;
  /** All symbols of that name, including the target, by file. */
  definitions: Map<string, Place[]>;
}

interface Candidate extends Omit<TextMatch, "within"> {
  path: string;
  weight: number;
}

type Speller = (symbol: CodeSymbol | undefined, file: CorpusFile) => Spelling[];

const DIRECT: Speller = (symbol, file) => (symbol ? spellingsOfSymbol(symbol, file) : spellingsOfFile(file));
const INDIRECT: Speller = (symbol, file) =>
  symbol ? indirectSpellingsOfSymbol(symbol, file) : indirectSpellingsOfFile(file);

/** A common name occurs in most files, so reading stops once the matching files reach either limit. */
const MOST_READ = { files: 200, bytes: 4 * 1024 ** 2 };
const ROLE_WEIGHTS = { source: 1, test: 0.6, example: 0.5, data: 0.5, doc: 0.5, vendored: 0.1 };
const [COMMENT_WEIGHT, GENERATED_WEIGHT] = [0.1, 0.2];

/**
 * Searches the text for the targets' names where the graph has no link, so that used code never looks unused.
 * `steps` are the linked mentions of the targets. A `limit` of Infinity also removes the limits on reading.
 */
export async function findUnlinked(
  targets: readonly Place[],
  steps: readonly Step[],
  sources: TextSources,
  limit: number,
  isWanted: (file: CorpusFile) => boolean = (): boolean => true,
): Promise<Unlinked> {
  const found = await findBySpelling(DIRECT, targets, steps, sources, { limit, isWanted });
  if (steps.length > 0 || found.matches.some(({ kind }) => kind !== "comment")) return found;
  // The parts of a name are common words, so they are searched for only if the target
  // would otherwise look unused.
  const { matches, omitted } = await findBySpelling(INDIRECT, targets, steps, sources, {
    limit: limit - found.matches.length,
    isWanted,
  });
  return { ...found, matches: [...matches, ...found.matches], omitted: found.omitted + omitted };
}

async function findBySpelling(
  spell: Speller,
  targets: readonly Place[],
  steps: readonly Step[],
  sources: TextSources,
  { limit, isWanted }: { limit: number; isWanted: (file: CorpusFile) => boolean },
): Promise<Unlinked> {
  const { corpus, symbols, run } = sources;
  const isAll = limit === Number.POSITIVE_INFINITY;
  const linked = groupBy(
    steps.filter(({ depth }) => depth === 1),
    ({ within }) => within.path,
  );
  const queue = (await filesToRead(spell, targets, new Set(linked.keys()), sources)).filter(([file]) =>
    isWanted(file),
  );
  const candidates: Candidate[] = [];
  let namesakes = 0;
  const targetKeys = new Set(targets.map(keyOf));
  const read = { files: 0, withName: 0, bytes: 0 };
  for (const [file, wanted] of queue) {
    if (!isAll && (read.withName >= MOST_READ.files || read.bytes >= MOST_READ.bytes)) break;
    await run.pause();
    read.files++;
    // Before indexing, trigrams rule out no files, so only the files that contain the
    // name count towards the limits.
    const text = await corpus.text(file);
    const words = wanted
      .map((each) => ({ ...each, occurrences: occurrencesOf(each.word, file, text) }))
      .filter(({ occurrences }) => occurrences.length > 0);
    if (words.length === 0) continue;
    const found = await candidatesIn(
      { file, text },
      words,
      { targetKeys, linked: linked.get(file.path) ?? [] },
      sources,
    );
    for (const each of found.candidates) candidates.push(each);
    namesakes += found.namesakes;
    read.withName++;
    read.bytes += file.size;
  }
  const chosen = candidates
    .filter(({ weight }) => isAll || weight > 0)
    .sort((a, b) => b.weight - a.weight || byPath(a, b) || a.line - b.line)
    .slice(0, limit);
  await symbols.load(chosen.map(({ path }) => path));
  return {
    matches: chosen.map(({ path, line, kind, target }) => ({
      line,
      kind,
      target,
      within: symbols.around(path, line),
    })),
    namesakes,
    omitted: candidates.length - chosen.length,
    unreadFiles: queue.length - read.files,
  };
}

/**
 * Lists the files that the trigram index cannot rule out, likeliest first, each with the words to look for.
 */
async function filesToRead(
  spell: Speller,
  targets: readonly Place[],
  users: ReadonlySet<string>,
  { corpus, graph, symbols, run }: TextSources,
): Promise<[CorpusFile, Wanted[]][]> {
  const [wantedIn, near] = [new Map<CorpusFile, Wanted[]>(), new Set(users)];
  const wholeFiles = new Set(targets.flatMap(({ path, symbol }) => (symbol === undefined ? path : [])));
  for (const target of targets) {
    await run.pause();
    const [symbol, { file }] = [symbols.at(target), symbols.unit(target.path)];
    near.add(file.path);
    for (const spelling of spell(symbol, file)) {
      const { word, qualifier } = spelling;
      if (word === "") continue;
      const definitions = groupBy(await graph.definitionsNamed(word), ({ path }) => path);
      const [wanted, files] = [{ ...spelling, target, definitions }, await corpus.mayContain([word])];
      for (const each of files)
        if (!wholeFiles.has(each.path)) getOrCreate(wantedIn, each, () => []).push(wanted);
      if (files.length > MOST_READ.files && qualifier !== "")
        for (const { path } of await corpus.mayContain([word, qualifier])) near.add(path);
    }
  }
  const priority = ({ path }: CorpusFile): number => ROLE_WEIGHTS[roleOf(path)] + Number(near.has(path));
  return Array.from(wantedIn, (entry) => ({ entry, priority: priority(entry[0]) }))
    .sort((a, b) => b.priority - a.priority || byPath(a.entry[0], b.entry[0]))
    .map(({ entry }) => entry);
}

/** Finds a file's candidate matches, at most one per line. */
async function candidatesIn(
  { file, text }: { file: CorpusFile; text: string },
  wanted: readonly (Wanted & { occurrences: Occurrence[] })[],
  { targetKeys, linked }: { targetKeys: ReadonlySet<string>; linked: readonly Step[] },
  { graph, symbols }: TextSources,
): Promise<{ candidates: Candidate[]; namesakes: number }> {
  const [{ path }, lines] = [file, new Lines(text)];
  const [byLine, namesakes] = [new Map<number, Candidate>(), new Set<number>()];
  for (const { word, target, definitions, weigh, occurrences } of wanted) {
    let left = occurrences.filter((each) => weigh(each, file) >= 0 && !isAmong(each, linked, lines));
    if (definitions.has(path)) await symbols.load([path]);
    for (const place of definitions.get(path) ?? []) {
      const isTarget = targetKeys.has(keyOf(place));
      for (const symbol of symbols.allAt(place)) {
        const own = new Set(definingOccurrences(symbol, left, lines, isTarget));
        if (!isTarget && own.size > 0) namesakes.add(symbol.line);
        left = left.filter((each) => !own.has(each));
      }
    }
    const hasNamesake = (place: Place): boolean =>
      (definitions.get(place.path)?.some(({ symbol }) => symbol === place.symbol) ?? false) ||
      (target.symbol === undefined && subjectNameOf(place.path) === word);
    const mentions = left.length > 0 ? await graph.mentionsIn(path) : [];
    const others = mentions.filter((mention) => hasNamesake(mention.target));
    const isGenerated = hasGeneratedName(path) || hasGeneratedText(text);
    const share = ROLE_WEIGHTS[roleOf(path)] * (isGenerated ? GENERATED_WEIGHT : 1);
    for (const occurrence of left) {
      const { line, setting } = occurrence;
      const weight = weigh(occurrence, file) * share * (setting === "comment" ? COMMENT_WEIGHT : 1);
      if (isAmong(occurrence, others, lines)) namesakes.add(line);
      else if (weight > (byLine.get(line)?.weight ?? -1))
        byLine.set(line, { path, line, kind: setting === "code" ? "use" : setting, target, weight });
    }
  }
  // One file's many lines must not crowd out the other files.
  const candidates = [...byLine.values()].sort((a, b) => b.weight - a.weight);
  for (const [rank, each] of candidates.entries()) each.weight /= 1 + rank / 2;
  return { candidates, namesakes: namesakes.size };
}

/**
 * Whether a mention covers the occurrence. An import is recorded at its first line,
 * but may list names below it.
 */
function isAmong(
  { line }: Occurrence,
  mentions: readonly Pick<Step, "line" | "kind">[],
  lines: Lines,
): boolean {
  if (mentions.some((each) => each.line === line)) return true;
  const imports = mentions.filter((each) => each.kind === "import" && each.line < line);
  const first = imports.length > 0 ? startOfList(line, lines) : line;
  return imports.some((each) => each.line >= first);
}

/**
 * Selects the occurrences in a symbol's comment and head, up to its name. `isWhole` adds those in its body.
 */
function definingOccurrences(
  symbol: CodeSymbol,
  occurrences: readonly Occurrence[],
  lines: Lines,
  isWhole: boolean,
): Occurrence[] {
  const start = lines.offsetOf(symbol.line) + symbol.column - 1;
  const [from, end] = [
    symbol.docLine === undefined ? start : lines.offsetOf(symbol.docLine),
    lines.offsetOf(symbol.endLine) + symbol.endColumn,
  ];
  const inside = occurrences.filter(({ offset }) => offset >= from && offset < end);
  const name = inside.findIndex(({ offset, setting }) => offset >= start && setting === "code");
  return isWhole ? inside : inside.slice(0, name < 0 ? 1 : name + 1);
}
