import type { PhaseName } from "../../config/names.js";
import type { CorpusFile } from "../../core/files.js";
import type { ChunkType, CodeSymbol } from "../../core/outline.js";
import type { Graph } from "../../graph/graph.js";
import type { Hit } from "../../rank/hits.js";
import type { RankedFile, Ranker } from "../../rank/ranker.js";
import type { Choice } from "../../rank/shortlist.js";
import type { PackContext } from "../pack-context.js";
import type { Facts } from "./facts/facts.js";
import type { SeedLinks } from "./seed-links.js";

/** A phase names the kinds of context that one step of planning needs, beyond the matches. */
export type Phase = (context: PhaseContext) => Promise<PhaseNeeds>;

export interface PhaseNeeds {
  facets: readonly Facet[];
  facts?: Facts;
  /** For a step that precedes any coding, the largest share of a pack that goes to the task's best code. */
  codeShare?: number;
  /** The files whose signatures a pack should show, best first. */
  outlined?: readonly CorpusFile[];
}

/** The shared files that register a feature, most certain first. */
export interface Registries {
  feature: string;
  paths: readonly string[];
}

/** The result of a completed search. */
export interface SearchOutcome {
  packContext: PackContext;
  ranker: Ranker;
  /** The search's best files. */
  files: readonly RankedFile[];
  /** The selection's scope after the search's filters, sorted by path. Facts may name other files too. */
  scope: readonly CorpusFile[];
  acceptsChunk?: Choice["acceptsChunk"];
  /** A multiplier on the number of chunks per facet, since a pack has room for more than a search does. */
  depth?: number;
  /** The registries of each feature that the change is to follow. */
  registries?: readonly Registries[];
}

/** The inputs of a phase. */
export interface PhaseContext extends SearchOutcome {
  graph: Graph;
  /** The files that the change is likeliest to edit, best first. */
  likely: readonly RankedFile[];
  /** The best chunks of code, best first. The task is assumed to be about them. */
  seeds: readonly Hit[];
  /** The files that contain the seeds. */
  seedFiles: readonly CorpusFile[];
  seedLinks: SeedLinks;
  /** False for an example, unless the seeds are in examples. */
  isEligible(path: string): boolean;
}

/** A chunk that is related to the query. */
export interface FacetChunk {
  path: string;
  /** The type that the chunk's text suggests. */
  type?: ChunkType;
  text: string;
  /** The symbols that start in the chunk. */
  symbols: readonly CodeSymbol[];
  isSeed: boolean;
  /** Whether the chunk mentions what a seed in another file defines, or imports that file. */
  usesSeed: boolean;
}

/** One kind of context. A chunk that fits several facets goes to the first. */
export interface Facet extends Omit<Choice, "limit"> {
  label: string;
  /** The only files to search, best first. They count as related, whatever their words. */
  files?: readonly CorpusFile[];
  /** Overrides the default number of chunks. */
  most?: number;
  /** Set for a kind that other phases have too, so that it does not grow with `depth`. */
  isShallow?: boolean;
  /** Scores from 0 to 1 how good an example of this kind the chunk is. */
  fit?(chunk: FacetChunk): number;
  /** Matches the lines that show why a chunk belongs to the facet. */
  evidence?: RegExp;
}

export interface FacetHit extends Hit {
  facet: string;
  /** The hit's rank within its facet, from 0. */
  rank: number;
  /** The lines that show why the chunk belongs to the facet. */
  lines: readonly number[];
}

export interface PhasePlan extends Facts {
  phase: PhaseName;
}
