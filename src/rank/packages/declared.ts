import type { Exists } from "../../graph/manifests/package-json.js";
import type { Fields } from "../../graph/manifests/read.js";

/** What a manifest declares about its package. */
export interface Declared {
  name?: string;
  purpose?: string;
  /** The possible entry files, relative to the root, with the main one first. They need not exist. */
  entries: string[];
  /** The names of the package's runtime dependencies. */
  dependencies: string[];
  isPrivate: boolean;
}

export interface Manifest {
  text: string;
  /** Parses the text as JSON or TOML. */
  fields(): Fields;
  folder: string;
  exists: Exists;
}

export type ManifestReader = (manifest: Manifest) => Declared;
