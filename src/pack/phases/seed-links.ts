import { countLeading, getOrCreate } from "../../core/collections.js";
import { isCallable, type LineRange } from "../../core/outline.js";
import { coversLine, overlaps } from "../../core/ranges.js";
import type { Graph } from "../../graph/graph.js";
import type { Hit } from "../../rank/hits.js";
import type { RankedFile } from "../../rank/ranker.js";

/** How one chunk is linked to the seeds. */
export interface SeedLink {
  /** From 0 for no link to 1. */
  strength: number;
  /** Where it mentions a seed of another file. */
  usingLines: number[];
}

/** A line of a file that mentions a seed, or a symbol of it that a seed mentions. */
interface LinkEnd {
  line?: number;
  symbol?: number;
  strength: number;
  /** The seed's file. */
  from: string;
}

/** An import says that the file uses a seed somewhere, and a guess may be of a namesake. */
const [IMPORT_STRENGTH, GUESS_STRENGTH] = [0.1, 0.5];
/** Each further seed file is less likely to be part of the task. */
const DECAY = 0.15;
/** A name of several words is seldom used for two things. */
const DISTINCTIVE = /^\w*[a-z](_[a-z]|[A-Z])\w+$/;

/** What the seeds use, and what uses them. */
export class SeedLinks {
  readonly #ends = new Map<string, LinkEnd[]>();
  /** The link ends in the order of their lines, for the files that have been asked about. */
  readonly #placed = new Map<string, { end: LinkEnd; line: number }[]>();
  /** For each seed file, calls of its seeds' methods. The graph misses those on a value of unknown type. */
  readonly #calls: [from: string, call: RegExp][] = [];

  static async of(seeds: readonly Hit[], graph: Graph): Promise<SeedLinks> {
    const seedLinks = new SeedLinks();
    const paths = [...new Set(seeds.map(({ ranked }) => ranked.file.path))];
    for (const seed of seeds)
      await seedLinks.#follow(seed, 1 / (1 + paths.indexOf(seed.ranked.file.path) * DECAY), graph);
    return seedLinks;
  }

  /** The most strongly linked first. */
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
      // Whoever uses a method's class may never call the method.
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

/** `text` is the chunk's. */
export function linesMatching(pattern: RegExp, chunk: LineRange, text: string): number[] {
  return text.split("\n").flatMap((line, at) => (pattern.test(line) ? chunk.startLine + at : []));
}

/** `items` are in the order of their lines. */
export function startingIn<T extends { line: number }>(
  items: readonly T[],
  { startLine, endLine }: LineRange,
): T[] {
  return items.slice(
    countLeading(items, ({ line }) => line < startLine),
    countLeading(items, ({ line }) => line <= endLine),
  );
}
