import type { Role } from "../core/uses.js";

/** `resolved` follows imports, scopes and declared types. `guessed` relies on the name alone. */
export type Confidence = "resolved" | "guessed";

/** A file or, with `symbol`, a symbol of its outline. Overloads are represented by the first. */
export interface Place {
  path: string;
  symbol?: number;
}

export function keyOf({ path, symbol }: Place): string {
  return `${symbol} ${path}`;
}

/** One mention, in one file, of something that the corpus defines. */
export interface Mention {
  line: number;
  kind: Role | "type" | "import" | "overrides";
  confidence: Confidence;
  target: Place;
}

/** Keeps one mention for each line and target, sorted by line. */
export function distinctMentions(mentions: readonly Mention[]): Mention[] {
  const distinct: Mention[] = [];
  // Most lines have a single mention, which needs no key.
  let [first, seen] = [0, new Set<string>()];
  for (const mention of mentions.toSorted((a, b) => a.line - b.line)) {
    const earlier = distinct[first];
    if (earlier?.line !== mention.line) {
      first = distinct.length;
      if (seen.size > 0) seen = new Set();
    } else {
      if (seen.size === 0) seen.add(keyOf(earlier.target));
      if (seen.size === seen.add(keyOf(mention.target)).size) continue;
    }
    distinct.push(mention);
  }
  return distinct;
}

/** The files that an import names. An import from outside the corpus has none. */
export interface ResolvedImport {
  paths: string[];
  confidence: Confidence;
  /** Set if the import points into the corpus but no such file exists. */
  isBroken?: boolean;
}

export interface Mentioners {
  /** `path` is the file that contains the mention. */
  mentions: (Mention & { path: string })[];
  /** The number of further mentions of the names that have too many candidates to link. */
  unplaced: number;
}

/**
 * How often a symbol is mentioned, and whether a test mentions it. The first overload gets all the mentions.
 */
export interface Usage {
  references: number;
  isTested: boolean;
}

/** One file's dependency on another. */
export interface Link {
  path: string;
  /** The number of mentions behind the link. */
  weight: number;
  confidence: Confidence;
  /** The kinds of those mentions. A guessed mention of a type is reported as `use`. */
  kinds: readonly Mention["kind"][];
}

/** An HTTP route. */
export interface Route {
  /** The method in upper case, or `ANY`. */
  method: string;
  /**
   * The path with its routers' prefixes. A parameter is written `{id}`, and a catch-all parameter `{*path}`.
   */
  path: string;
  declaration: { path: string; line: number };
  /**
   * An inline function is a symbol named after its route. If the handler is not
   * found, this is the declaring file.
   */
  handler: Place;
}

/** What refers to what, among the files of one corpus. */
export interface Graph {
  /** False if the graph covers only the files that were asked about. */
  readonly isComplete: boolean;
  /** Returns one entry for each of the outline's imports. */
  importsOf(path: string): ResolvedImport[];
  mentionsIn(path: string): Promise<Mention[]>;
  /** Like `mentionsIn`, but faster because it omits guesses. */
  resolvedIn(path: string): Promise<Mention[]>;
  mentionsOf(places: readonly Place[]): Promise<Mentioners>;
  /** Finds the symbols whose names have the same last part. */
  definitionsNamed(name: string): Promise<Place[]>;
  /** Lists the other files that a file imports or whose symbols it uses, by descending weight. */
  dependenciesOf(path: string): Link[];
  /** Estimates the length of `dependenciesOf` without looking up any name. */
  dependencyCount(path: string): number;
  dependentsOf(path: string): Link[];
  /** Lists the routes in the order of their declarations, including those of tests. */
  routes(): readonly Route[];
  /** Returns, for each file, the usage of each symbol in its outline. */
  usagesOf(paths: readonly string[]): Usage[][];
  /** The file's PageRank. The average is 1. */
  centralityOf(path: string): number;
}
