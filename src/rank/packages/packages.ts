import { getOrCreate, groupBy, required } from "../../core/collections.js";
import type { CorpusFile, FileId } from "../../core/files.js";
import { baseName, folderOf } from "../../core/paths.js";
import type { Run } from "../../core/run.js";
import { type Fields, parseManifest } from "../../graph/manifests/read.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { BY_NAME, type FileTable } from "../../snapshot/file-table.js";
import type { Declared } from "./declared.js";
import { READERS } from "./readers.js";

/** A named package, with only those `entries` that exist. */
export interface Package extends Declared {
  name: string;
  folder: string;
  manifest: CorpusFile;
}

/** A cached parse, which is valid while the manifest's content and the workspace's paths are unchanged. */
interface ParsedManifest {
  hash: string;
  declared: Declared;
  warnings: string[];
}

/** Finds the package that a folder is in. A manifest is read only when it is needed. */
export class Packages {
  readonly #owners = new Map<string, Promise<Package | undefined>>();

  constructor(
    private readonly corpus: Corpus,
    private readonly run: Run,
  ) {}

  /** Returns the nearest package in this folder or above it. */
  ownerOf(folder: string): Promise<Package | undefined> {
    return getOrCreate(
      this.#owners,
      folder,
      async () =>
        (await this.#declaredIn(folder)) ?? (folder === "" ? undefined : this.ownerOf(folderOf(folder))),
    );
  }

  async #declaredIn(folder: string): Promise<Package | undefined> {
    const table = await this.corpus.table();
    const found: Package[] = [];
    for (const id of manifestsByFolder(table).get(folder) ?? []) {
      await this.run.pause();
      const manifest = table.at(id);
      const { declared, warnings } = await this.#parse(table, id);
      for (const warning of warnings) this.run.warn(warning);
      // A manifest without a name only lists a workspace's members, or holds a tool's settings.
      if (declared.name) found.push({ ...declared, name: declared.name, folder, manifest });
    }
    return found.find(({ isPrivate }) => !isPrivate) ?? found[0];
  }

  async #parse(table: FileTable, id: FileId): Promise<ParsedManifest> {
    const cache = table.paths.memo("parsed manifests", () => new Map<FileId, ParsedManifest>());
    const [manifest, known] = [table.at(id), cache.get(id)];
    if (known?.hash === manifest.hash) return known;

    const { path, hash } = manifest;
    const [text, warnings] = [await this.corpus.text(manifest), [] as string[]];
    const fields = (): Fields => parseManifest(path, text, (message) => warnings.push(message));
    const exists = (other: string): boolean => table.idOf(other) !== undefined;
    const read = required(READERS.get(baseName(path)), `a reader for ${path}`);
    const declared = read({ text, fields, folder: folderOf(path), exists });
    const entries = [...new Set(declared.entries)].filter(exists);
    const parsed = { hash, declared: { ...declared, entries }, warnings };
    cache.set(id, parsed);
    return parsed;
  }
}

/** Maps each folder that has manifests to their ids, in the order of `READERS`. */
export function manifestsByFolder({ paths: index }: FileTable): ReadonlyMap<string, readonly FileId[]> {
  return index.memo("manifests by folder", () =>
    groupBy(
      [...READERS.keys()].flatMap((name) => index.find(BY_NAME, name)),
      (id) => folderOf(index.paths[id] as string),
    ),
  );
}
