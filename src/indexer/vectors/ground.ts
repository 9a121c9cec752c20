import type { EmbeddingSettings } from "../../config/model-settings.js";
import type { Run } from "../../core/run.js";
import type { EmbedderChoice } from "../../models/models.js";
import type { MemoryCache } from "../../store/memory-cache.js";
import type { Store } from "../../store/store.js";
import type { FileSet } from "../../workspace/file-set.js";
import type { Analyser } from "../analyser.js";
import type { ArtifactCache } from "../artifact-cache.js";
import type { View } from "../view.js";

/** How a request comes by vectors. */
export interface Embedding {
  choice: EmbedderChoice;
  settings: EmbeddingSettings;
}

/** What the parts of this folder work with. */
export interface Ground extends Embedding {
  view: View;
  files: FileSet;
  analyser: Analyser;
  store: Store;
  memory: MemoryCache;
  run: Run;
  artifacts: ArtifactCache;
  /** As in `Resources`. */
  defer(): Promise<boolean>;
}
