import { countLeading, getOrCreate } from "../../core/collections.js";
import { isCallable, type LineRange } from "../../core/outline.js";
import { coversLine, overlaps } from "../../core/ranges.js";
import type { Graph } from "../../graph/graph.js";
import type { Hit } from "../../rank/hits.js";
import type { RankedFile } from "../../rank/ranker.js";

/** How one chunk is linked to the seeds. */
export interface SeedLink {
  /** The strength ranges from 0, for no link, to 1. */
  strength: number;
  /** The lines on which the chunk mentions a seed in another file. */
  usingLines: number[];
}

/** A line that mentions a seed, or a symbol that a seed mentions. */
interface LinkEnd {
  line?: number;
  symbol?: number;
  strength: number;
  /** The seed's file. */
  from: string;
}

/** An import shows only that the file uses a seed somewhere, and a guess may point at a namesake. */
const [IMPORT_STRENGTH, GUESS_STRENGTH] = [0.1, 0.5];
/** Each further seed file is less likely to be part of the task. */
const DECAY = 0.15;
/** A name of several words is seldom used for two things. */
const DISTINCTIVE = /^\w*[a-z](_[a-z]|[A-Z])\w+$/;

/** What the seeds use, and what uses them. */
export class SeedLinks {
  readonly #ends = new Map<string, LinkEnd[]>();
  /** Caches each queried file's link ends, sorted by line. */
  readonly #placed = new Map<string, { end: LinkEnd; line: number }[]>();
  /**
   * For each seed file, a pattern for calls of its seeds' methods, since the graph
   * misses calls on untyped values.
   */
  readonly #calls: [from: string, call: RegExp][] = [];

  static async of(seeds: readonly Hit[], graph: Graph): Promise<SeedLinks> {
    const seedLinks = new SeedLinks();
    const paths = [...new Set(seeds.map(({ ranked }) => ranked.file.path))];
    for (const seed of seeds)
      await seedLinks.#follow(seed, 1 / (1 + paths.indexOf(seed.ranked.file.path) * DECAY), graph);
    return seedLinks;
  }

  /** The linked files, most strongly linked first. */
  get paths(): string[] {
    return [...this.#ends.keys()].sort((a, b) => this.strengthOf(b) - this.strengthOf(a));
  }

  strengthOf(path: string): number {
    return strongest(this.#ends.get(path) ?? []);
  }

  to({ file: { path }, outline }: RankedFile, chunk: LineRange, text: string): SeedLink {
    const placed = getOrCreate(this.#placed, path, () =>
      (this.#ends.get(path) ?? [])
        .map((end) => ({ end, line: end.line ?? outline.symbols[end.symbol ?? -1]?.line ?? 0 }))
        .sort((a, b) => a.line - b.line),
    );
    const ends = startingIn(placed, chunk).map(({ end }) => end);
    for (const [from, call] of this.#calls.filter(([, each]) => each.test(text)))
      for (const line of linesMatching(call, chunk, text))
        ends.push({ line, from, strength: GUESS_STRENGTH });
    const usingLines = ends.flatMap(({ line, from }) => (from === path ? [] : (line ?? [])));
    return { strength: strongest(ends), usingLines };
  }

  async #follow({ ranked, chunk }: Hit, seedWeight: number, graph: Graph): Promise<void> {
    const from = ranked.file.path;
    const add = (path: string, { strength, ...end }: Omit<LinkEnd, "from">): unknown =>
      getOrCreate(this.#ends, path, () => []).push({ ...end, from, strength: strength * seedWeight });
    for (const { line, kind, target, confidence } of await graph.mentionsIn(from)) {
      if (kind !== "import" && coversLine([chunk], line))
        add(target.path, { symbol: target.symbol, strength: confidence === "guessed" ? GUESS_STRENGTH : 1 });
    }
    const { symbols } = ranked.outline;
    const places = symbols.flatMap(({ line, endLine }, symbol) =>
      overlaps(chunk, { startLine: line, endLine }) ? { path: from, symbol } : [],
    );
    const { mentions } = await graph.mentionsOf([{ path: from }, ...places]);
    const importers = new Set(mentions.filter(({ kind }) => kind === "import").map(({ path }) => path));
    for (const { path, line, kind, confidence, target } of mentions) {
      if (path === from && coversLine([chunk], line)) continue;
      const symbol = symbols[target.symbol ?? -1];
      // A guess at a field, or at a name like `parse`, is most often wrong, unless the file is imported too.
      const isLikely =
        importers.has(path) || (symbol && isCallable(symbol.kind) && DISTINCTIVE.test(symbol.name));
      if (confidence === "guessed" && !isLikely) continue;
      // Code that uses a method's class may never call the method.
      const isOwn = symbol !== undefined && (isCallable(symbol.kind) || coversLine([chunk], symbol.line));
      const strength = (confidence === "guessed" ? GUESS_STRENGTH : 1) * (isOwn ? 1 : 0.3);
      add(path, { line, strength: kind === "import" ? IMPORT_STRENGTH : strength });
    }
    const methods = places
      .flatMap(({ symbol }) => symbols[symbol] ?? [])
      .filter(({ kind, name }) => kind === "method" && DISTINCTIVE.test(name));
    if (methods.length > 0)
      this.#calls.push([from, new RegExp(`\\.(${methods.map(({ name }) => name).join("|")})\\(`)]);
  }
}

function strongest(ends: readonly LinkEnd[]): number {
  return ends.reduce((most, { strength }) => Math.max(most, strength), 0);
}

/** Returns the chunk's lines that match. `text` is the chunk's text. */
export function linesMatching(pattern: RegExp, chunk: LineRange, text: string): number[] {
  return text.split("\n").flatMap((line, at) => (pattern.test(line) ? chunk.startLine + at : []));
}

/** Returns the items that start in a range. `items` must be sorted by line. */
export function startingIn<T extends { line: number }>(
  items: readonly T[],
  { startLine, endLine }: LineRange,
): T[] {
  return items.slice(
    countLeading(items, ({ line }) => line < startLine),
    countLeading(items, ({ line }) => line <= endLine),
  );
}
