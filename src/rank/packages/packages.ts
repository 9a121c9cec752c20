import { getOrCreate } from "../../core/collections.js";
import type { CorpusFile } from "../../core/files.js";
import { findPath } from "../../core/lists.js";
import { folderOf, joinPath } from "../../core/paths.js";
import type { Run } from "../../core/run.js";
import { type Fields, parseManifest } from "../../graph/manifests/read.js";
import type { Corpus } from "../../snapshot/corpus.js";
import type { Declared } from "./declared.js";
import { READERS } from "./readers.js";

/** Its `entries` all exist. */
export interface Package extends Declared {
  name: string;
  folder: string;
  manifest: CorpusFile;
}

/** Finds the package that a folder is in. Each manifest is read once, and only when it is needed. */
export class Packages {
  readonly #owners = new Map<string, Promise<Package | undefined>>();

  constructor(
    private readonly corpus: Corpus,
    private readonly run: Run,
  ) {}

  /** The nearest, from this folder upwards. */
  ownerOf(folder: string): Promise<Package | undefined> {
    return getOrCreate(
      this.#owners,
      folder,
      async () =>
        (await this.#declaredIn(folder)) ?? (folder === "" ? undefined : this.ownerOf(folderOf(folder))),
    );
  }

  async #declaredIn(folder: string): Promise<Package | undefined> {
    await this.run.pause();
    const files = await this.corpus.files();
    const exists = (path: string): boolean => findPath(files, path) !== undefined;
    const found: Package[] = [];
    for (const [fileName, read] of READERS) {
      const manifest = findPath(files, joinPath(folder, fileName));
      if (!manifest) continue;
      const text = await this.corpus.text(manifest);
      const fields = (): Fields => parseManifest(manifest.path, text, (message) => this.run.warn(message));
      const { name, entries, ...declared } = read({ text, fields, folder, exists });
      // One without a name only lists a workspace's members, or holds a tool's settings.
      if (name)
        found.push({ ...declared, name, folder, manifest, entries: [...new Set(entries)].filter(exists) });
    }
    return found.find(({ isPrivate }) => !isPrivate) ?? found[0];
  }
}
