import type { EmbeddingSettings } from "../config/model-settings.js";
import type { Run } from "../core/run.js";
import type { EmbedderChoice } from "../models/models.js";
import type { MemoryCache } from "../store/memory-cache.js";
import type { Store } from "../store/store.js";
import type { GitMemory } from "../workspace/git/git-memory.js";
import type { AnalysisPool } from "./analysis-pool.js";
import type { ArtifactCache } from "./artifact-cache.js";
import type { Consent } from "./consent.js";
import type { CensusTaker } from "./first-answer/census.js";
import type { Haste } from "./first-answer/haste.js";
import type { LinkMemory } from "./link-memory.js";
import type { WorkspaceIndex } from "./workspace-index.js";

/** The embedder that a request uses, with its settings. */
export interface Embedding {
  choice: EmbedderChoice;
  settings: EmbeddingSettings;
}

/** The dependencies of the indexing code for one request. */
export interface Resources {
  store: Store;
  index: WorkspaceIndex;
  links: LinkMemory;
  git: GitMemory;
  memory: MemoryCache;
  artifacts: ArtifactCache;
  pool: AnalysisPool;
  run: Run;
  consent: Consent;
  /** How much unindexed source a task waits for. */
  waitForBytes: number;
  /** Set when a user is waiting, and the index will be finished in the background after a first answer. */
  haste?: Haste;
  /** Set when the request's scan has begun to count its query's terms, for a first answer. */
  censusTaker?: CensusTaker;
  /** Schedules the working tree's index to be finished after this request. Returns false if that is not possible. */
  defer(): Promise<boolean>;
  /** For a write that the answer does not need. It runs once the reply is out, and a failure is a warning event. */
  afterReply(write: () => unknown): void;
  /** Absent when embedding is off. */
  embedding?: Embedding;
}
