import { getOrCreate, required } from "../core/collections.js";
import type { CorpusFile } from "../core/files.js";
import type { CodeSymbol } from "../core/outline.js";
import { type Outline, qualifiedName } from "../core/outline.js";
import { folderOf, stemOf } from "../core/paths.js";
import type { Graph, Usage } from "../graph/graph.js";
import { isNameable } from "../graph/unit.js";
import type { Corpus } from "../snapshot/corpus.js";
import type { Package, Packages } from "./packages/packages.js";
import { type Exposure, PublicInterface } from "./public-interface.js";
import type { WorkingSetBoost } from "./working-set.js";

export interface SymbolScore {
  references: number;
  importanceScore: number;
  /** Set when a package's entry exports the symbol. */
  exposure?: Exposure;
}

/** The inputs of importance scores, apart from the graph. */
export interface ScoringContext {
  corpus: Corpus;
  packages: Packages;
  boost: WorkingSetBoost;
}

/** The most source that a request parses to get the whole graph. Beyond that, only its own files are linked. */
export const PARSE_BYTES = { fewFiles: 1024 * 1024, wholeRepository: 30 * 1024 * 1024 };

const COMPLEX = 10;
const POINTS_PER_REFERENCE = 2;

function hasEntryName(path: string): boolean {
  return /^(index|main|__init__|__main__)$/i.test(stemOf(path)) || /(^|\/)lib\.rs$/.test(path);
}

/** Computes importance scores. A symbol earns the points that the settings give for each of its properties. */
export class Scorer {
  readonly publicInterface: PublicInterface;
  readonly #covered = new Set<Package>();
  readonly #usages = new Map<string, Usage[]>();
  readonly #entries = new Set<string>();

  constructor(
    private readonly context: ScoringContext,
    readonly graph: Graph,
  ) {
    this.publicInterface = new PublicInterface(context.corpus, graph);
  }

  /** Loads how these files are used and what their packages export. Call it before asking for their scores. */
  async cover(files: readonly CorpusFile[]): Promise<void> {
    const paths = files.map(({ path }) => path).filter((path) => !this.#usages.has(path));
    for (const [index, usage] of this.graph.usagesOf(paths).entries())
      this.#usages.set(paths[index] ?? "", usage);
    for (const folder of new Set(files.map(({ path }) => folderOf(path)))) {
      const owner = await this.context.packages.ownerOf(folder);
      if (!owner || this.#covered.has(owner)) continue;
      this.#covered.add(owner);
      for (const entry of owner.entries) this.#entries.add(entry);
      await this.publicInterface.add(owner);
    }
  }

  isDeclaredEntry(path: string): boolean {
    return this.#entries.has(path);
  }

  /** Scores each of `wanted`, which must be a subset of the outline's symbols, in the outline's order. */
  scoresOf(path: string, { symbols }: Outline, wanted: readonly CodeSymbol[] = symbols): SymbolScore[] {
    const { boost } = this.context;
    const weights = boost.settings.priorityWeights;
    const [usage, exposed] = [
      required(this.#usages.get(path), `the usage of ${path}`),
      this.publicInterface.namesIn(path),
    ];
    const [isEntry, filePoints] = [this.isDeclaredEntry(path) || hasEntryName(path), boost.pointsFor(path)];
    // The graph credits all mentions of an overloaded name to its first declaration.
    const names = new Set(wanted.map(({ name }) => name));
    const firsts = new Map<string, number>();
    const scores: SymbolScore[] = [];
    for (let index = 0; index < symbols.length && scores.length < wanted.length; index++) {
      const symbol = symbols[index] as CodeSymbol;
      if (!names.has(symbol.name)) continue;
      const name = qualifiedName(symbol);
      const first = isNameable(symbol) ? getOrCreate(firsts, name, () => index) : index;
      if (symbol !== wanted[scores.length]) continue;
      const references = usage[first]?.references ?? 0;
      const exposure = symbol.exported ? exposed?.get(name.split(".")[0] ?? "") : undefined;
      const total =
        filePoints +
        (symbol.exported ? weights.exported : 0) +
        (symbol.complexity > COMPLEX ? weights.complex : 0) +
        Math.min(references * POINTS_PER_REFERENCE, weights.referenced) +
        (usage[first]?.isTested ? weights.hasTests : 0) +
        (symbol.doc ? weights.documented : 0) +
        (isEntry || exposure !== undefined ? weights.entryPoint : 0);
      scores.push({ references, importanceScore: Math.round(total * 100) / 100, exposure });
    }
    return scores;
  }
}

/** Makes a scorer for these files. It uses the whole graph unless that means parsing over `maxParseBytes`. */
export async function loadScorer(
  context: ScoringContext,
  focus: readonly CorpusFile[],
  maxParseBytes: number,
): Promise<Scorer> {
  const scorer = new Scorer(context, await context.corpus.graph({ focus, maxParseBytes }));
  await scorer.cover(focus);
  return scorer;
}
