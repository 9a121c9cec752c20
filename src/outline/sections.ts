import type { Outline } from "../core/outline.js";
import type { Term, Uses } from "../core/uses.js";
import { Lines } from "../text/lines.js";
import { listedNames } from "./exports.js";
import { plainOutline } from "./plain.js";

export interface SectionReader {
  /** Whether this text ends between two top-level definitions. */
  isWhole(text: string): boolean;
  /** `terms` holds the terms of earlier sections, and this section's are appended to it. */
  read(text: string, terms: Term[]): Outline;
}

/**
 * Trees and captures take about 200 times the text's size, so a text longer than `whole` is read in sections.
 */
export const SECTIONS = { whole: 1024 * 1024, least: 256 * 1024, most: 4 * 1024 * 1024 };

/** In these languages, a top-level definition means the same without the text before it. */
const DIVISIBLE = /^(?:javascript|typescript|python|go|rust|c|cpp)$/;
/** The length is bounded, because a run of megabytes would overflow the regular expression engine's stack. */
const TOKEN = /[\w+/=]{1,1000}|\S/g;
const CHARACTERS_PER_TOKEN = 8;
const FRESH_LINE = /\n(?=[^\s{}()[\].])(?!(?:else|elif|except|finally|catch)\b)/.source;
/** The places to cut, most reliable first. Each precedes an unindented line that starts a new statement. */
const BOUNDARIES = [/\n\}[);]*\n?/, /\n/, /[;}]/].map(({ source }) => new RegExp(source + FRESH_LINE));

/** Outlines a text so that only one section's tree is held at a time. */
export function readInSections(
  text: string,
  language: string,
  reader: SectionReader,
  sizes = SECTIONS,
): Outline {
  if (text.length <= sizes.whole || !DIVISIBLE.test(language)) return reader.read(text, []);
  const joined = new JoinedOutline();
  // Once a cut has gone through a definition, later cuts can no longer be checked.
  let isForced = false;
  for (let start = 0; start < text.length; ) {
    const cleanEnd: number | undefined = isForced ? undefined : cleanCut(text, start, reader, sizes);
    isForced = cleanEnd === undefined;
    const section = text.slice(start, cleanEnd ?? cutAfter(text, start + sizes.least, sizes.least));
    const outline = hasTooMuchSyntax(section, sizes.most)
      ? plainOutline(section)
      : reader.read(section, joined.uses.terms);
    if (isForced) outline.problem = "too large to parse in one piece at line 1";
    joined.add(outline, new Lines(section).count);
    start += section.length;
  }
  return joined.finish();
}

/**
 * Whether the section's tree would exceed that of `most` characters of code. A long string is only one node.
 */
function hasTooMuchSyntax(section: string, most: number): boolean {
  if (section.length <= most) return false;
  let tokens = 0;
  for (const _ of section.matchAll(TOKEN)) if (++tokens * CHARACTERS_PER_TOKEN > most) return true;
  return false;
}

/**
 * Finds a cut between two definitions. Each attempt is twice as long as the last,
 * which keeps the work linear.
 */
function cleanCut(
  text: string,
  start: number,
  { isWhole }: SectionReader,
  sizes: typeof SECTIONS,
): number | undefined {
  for (let length = sizes.least; ; ) {
    const end = cutAfter(text, start + length, sizes.least);
    if (hasTooMuchSyntax(text.slice(start, end), sizes.most)) return undefined;
    if (end === text.length || isWhole(text.slice(start, end))) return end;
    length = (end - start) * 2;
  }
}

/** Returns the first boundary within `reach` of an offset, or else the start of the next line. */
function cutAfter(text: string, offset: number, reach: number): number {
  for (const boundary of BOUNDARIES) {
    const found = boundary.exec(text.slice(offset, offset + reach));
    if (found) return offset + found.index + found[0].length;
  }
  return text.indexOf("\n", offset) + 1 || text.length;
}

/** Joins the outlines of consecutive sections. The added outlines are modified. */
class JoinedOutline {
  readonly uses: Uses = { terms: [], sites: [], types: [], supertypes: [] };
  readonly #outline: Outline = { symbols: [], imports: [], exports: [], chunks: [], uses: this.uses };
  /** The number of lines in the sections so far. `#lastSite` is the line of the last mention. */
  #lines = 0;
  #lastSite = 0;

  add({ symbols, imports, exports, chunks, uses, namespace, problem }: Outline, lineCount: number): void {
    const [whole, lines] = [this.#outline, this.#lines];
    const first = whole.symbols.length;
    for (const symbol of symbols) {
      symbol.endLine += lines;
      if (symbol.docLine !== undefined) symbol.docLine += lines;
      if (symbol.container !== undefined) symbol.container += first;
    }
    this.#append(whole.symbols, symbols);
    this.#append(whole.imports, imports);
    this.#append(whole.exports, exports);
    for (const chunk of chunks)
      whole.chunks.push({ ...chunk, startLine: chunk.startLine + lines, endLine: chunk.endLine + lines });
    if (uses) this.#addUses(uses, first);
    if (namespace !== undefined) whole.namespace ??= namespace;
    if (problem) whole.problem ??= problem.replace(/(?<=line )\d+$/, (line) => String(Number(line) + lines));
    this.#lines += lineCount;
  }

  /** Marks exported symbols last, because a bundle lists its exports at its end. */
  finish(): Outline {
    const listed = listedNames(this.#outline.exports);
    for (const symbol of this.#outline.symbols)
      if (symbol.parent === undefined && symbol.kind !== "block" && listed.has(symbol.name))
        symbol.exported = true;
    return this.#outline;
  }

  #addUses({ sites, types, supertypes, fields = [], endpoints }: Uses, firstSymbol: number): void {
    const { uses } = this;
    for (let at = 0, line = this.#lines; at < sites.length; at += 3) {
      line += sites[at + 1] as number;
      uses.sites.push(sites[at] as number, line - this.#lastSite, sites[at + 2] as number);
      this.#lastSite = line;
    }
    for (const [symbol, term] of types) uses.types.push([symbol + firstSymbol, term]);
    for (const [symbol, term] of supertypes) uses.supertypes.push([symbol + firstSymbol, term]);
    if (fields.length > 0) uses.fields = (uses.fields ?? []).concat(fields);
    if (!endpoints) return;
    const { senders, handlers, links, mounts, constants } = endpoints;
    uses.endpoints ??= {};
    const all = uses.endpoints;
    if (senders) all.senders = this.#append(all.senders ?? [], senders);
    if (handlers) all.handlers = this.#append(all.handlers ?? [], handlers);
    if (links) all.links = this.#append(all.links ?? [], links);
    if (mounts) all.mounts = (all.mounts ?? []).concat(mounts);
    if (constants) all.constants = (all.constants ?? []).concat(constants);
  }

  #append<Item extends { line: number }>(list: Item[], items: readonly Item[]): Item[] {
    for (const item of items) {
      item.line += this.#lines;
      list.push(item);
    }
    return list;
  }
}
