import type { Exists } from "../../graph/manifests/package-json.js";
import type { Fields } from "../../graph/manifests/read.js";

/** What a manifest says of its package. */
export interface Declared {
  name?: string;
  purpose?: string;
  /** Where its source may start, as paths from the root, the main one first. They need not exist. */
  entries: string[];
  /** The names of the packages that it needs in order to run. */
  dependencies: string[];
  isPrivate: boolean;
}

export interface Manifest {
  text: string;
  /** The text as JSON or TOML. */
  fields(): Fields;
  folder: string;
  exists: Exists;
}

export type ManifestReader = (manifest: Manifest) => Declared;
