import type { PhaseName } from "../../config/names.js";
import type { CorpusFile } from "../../core/files.js";
import type { ChunkType, CodeSymbol } from "../../core/outline.js";
import type { Graph } from "../../graph/graph.js";
import type { Hit } from "../../rank/hits.js";
import type { RankedFile, Ranker } from "../../rank/ranker.js";
import type { Choice } from "../../rank/shortlist.js";
import type { Surveyor } from "../surveyor.js";
import type { AffectedTest } from "./facts/affected-tests.js";
import type { FileStep } from "./facts/file-order.js";
import type { ModuleLinks } from "./facts/modules.js";
import type { PastChange } from "./facts/past-changes.js";
import type { Ties } from "./ties.js";

/** What one step of planning needs to know, beyond the matches. */
export type Phase = (ground: Ground) => Promise<{ facets: readonly Facet[]; facts?: Facts }>;

/** A search that has been made. */
export interface Searched {
  surveyor: Surveyor;
  ranker: Ranker;
  /** Its best files. */
  files: readonly RankedFile[];
  /** What its filters leave of the selection's scope, sorted by path. Facts may speak of the rest too. */
  scope: readonly CorpusFile[];
  acceptsChunk?: Choice["acceptsChunk"];
}

/** What a phase goes by. */
export interface Ground extends Searched {
  graph: Graph;
  /** The best chunks of code, which a task is taken to be about. Best first. */
  leads: readonly Hit[];
  /** The files that they are in. */
  leadFiles: readonly CorpusFile[];
  ties: Ties;
  /** False for an example, unless the leads are in examples. */
  isInPlay(path: string): boolean;
}

/** A chunk that is related to the query. */
export interface Prospect {
  path: string;
  /** What its text shows. */
  type?: ChunkType;
  text: string;
  /** Those that start in it. */
  symbols: readonly CodeSymbol[];
  isLead: boolean;
  /** Whether it mentions what a lead in another file defines, or imports that file. */
  usesLead: boolean;
}

/** One kind of context. A chunk that several would take goes to the first. */
export interface Facet extends Omit<Choice, "limit"> {
  label: string;
  /** The only files to look in, best first. They count as related, whatever their words. */
  files?: readonly CorpusFile[];
  /** How many chunks it may give, where that is not the usual few. */
  most?: number;
  /** How good an example of its kind the chunk is, from 0 for none to 1. */
  fit?(prospect: Prospect): number;
  /** Finds the lines that show it to be one. */
  telltale?: RegExp;
}

export interface FacetHit extends Hit {
  facet: string;
  /** Within its facet, from 0. */
  rank: number;
  /** Those that show why it belongs there. */
  lines: readonly number[];
}

export interface Facts {
  modules?: ModuleLinks[];
  /** Dependencies first. */
  files?: FileStep[];
  /** Nearest first. */
  tests?: AffectedTest[];
  /** How many more tests are affected than `tests` lists. */
  moreTests?: number;
  pastChanges?: PastChange[];
}

export interface PhasePlan extends Facts {
  phase: PhaseName;
}
