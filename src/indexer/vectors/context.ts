import type { FileSet } from "../../workspace/file-set.js";
import type { Analyser } from "../analyser.js";
import type { Embedding, Resources } from "../resources.js";
import type { SearchIndex } from "../search-index.js";
import type { View } from "../view.js";

/** The dependencies of the vector indexing code. */
export interface VectorContext extends Resources, Embedding {
  view: View;
  files: FileSet;
  analyser: Analyser;
  search: SearchIndex;
}
