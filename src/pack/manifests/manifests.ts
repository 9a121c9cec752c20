import { getOrCreate, required } from "../../core/collections.js";
import type { CorpusFile } from "../../core/files.js";
import { filesIn, findPath } from "../../core/lists.js";
import { baseName, folderOf, joinPath } from "../../core/paths.js";
import type { Run } from "../../core/run.js";
import { upwardsFrom } from "../../graph/locations.js";
import { type Fields, parseManifest } from "../../graph/manifests/read.js";
import type { Corpus } from "../../snapshot/corpus.js";
import type { FileTable } from "../../snapshot/file-table.js";
import { type Build, readerFor } from "./readers.js";

export interface Manifest extends Build {
  file: CorpusFile;
  folder: string;
  /** The file's name. */
  name: string;
  /** The unredacted text. Code that quotes from a manifest must check for secrets. */
  text: string;
  warnings: string[];
}

export type PackageManager = "npm" | "pnpm" | "yarn" | "bun";

const NODE_LOCKS = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
} as const;
const PYTHON_LOCKS = { "uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm" } as const;

/**
 * Reads how projects are built and run. A manifest is parsed again only when it or the list of paths changes.
 */
export class Manifests {
  private constructor(
    private readonly corpus: Corpus,
    private readonly table: FileTable,
    private readonly run: Run,
  ) {}

  static async of({ corpus, run }: { corpus: Corpus; run: Run }): Promise<Manifests> {
    return new Manifests(corpus, await corpus.table(), run);
  }

  fileAt(folder: string, name: string): CorpusFile | undefined {
    return findPath(this.table.files, joinPath(folder, name));
  }

  async in(folder: string): Promise<Manifest[]> {
    const { paths, files } = this.table;
    const names = getOrCreate(
      paths.memo("build manifests by folder", () => new Map<string, string[]>()),
      folder,
      () =>
        filesIn(files, folder)
          .map(({ path }) => baseName(path))
          .filter(readerFor),
    );
    const manifests: Manifest[] = [];
    for (const name of names) manifests.push(await this.#read(required(this.fileAt(folder, name), name)));
    for (const warning of manifests.flatMap(({ warnings }) => warnings)) this.run.warn(warning);
    return manifests;
  }

  /** Returns the manifests of the folder and of the folders above it, nearest first. */
  async upFrom(folder: string): Promise<Manifest[]> {
    const manifests: Manifest[] = [];
    for (const each of upwardsFrom(folder)) manifests.push(...(await this.in(each)));
    return manifests;
  }

  async packageManagerOf(folder: string): Promise<PackageManager> {
    for (const manifest of (await this.upFrom(folder)).filter(({ ecosystem }) => ecosystem === "npm")) {
      const declared = /"packageManager": ?"(npm|pnpm|yarn|bun)@/.exec(manifest.text)?.[1] as
        | PackageManager
        | undefined;
      const found = declared ?? (await this.#lockedBy(manifest.folder, NODE_LOCKS));
      if (found) return found;
    }
    return "npm";
  }

  /** Returns the command prefix that runs a program in a Python project's environment, such as `uv run`. */
  async pythonPrefixOf(folder: string): Promise<string[]> {
    for (const manifest of (await this.upFrom(folder)).filter(({ name }) => name === "pyproject.toml")) {
      const tool = await this.#lockedBy(manifest.folder, PYTHON_LOCKS);
      if (tool) return [tool, "run"];
    }
    return [];
  }

  /**
   * Finds the tool whose lock file exists. Lock files are ignored for their size, so
   * they are not in the file table.
   */
  async #lockedBy<Tool>(folder: string, locks: Readonly<Record<string, Tool>>): Promise<Tool | undefined> {
    for (const [name, tool] of Object.entries(locks))
      if ((await this.corpus.explain({ repo: "", path: joinPath(folder, name) })).status !== "missing")
        return tool;
    return undefined;
  }

  async #read(file: CorpusFile): Promise<Manifest> {
    const cache = this.table.paths.memo("build manifests", () => new Map<string, Manifest>());
    const known = cache.get(file.path);
    if (known?.file.hash === file.hash) return { ...known, file };
    const [name, text, warnings] = [baseName(file.path), await this.corpus.text(file), [] as string[]];
    let fields: Fields | undefined;
    const build = required(readerFor(name), `a reader for ${name}`)(text, () => {
      fields ??= parseManifest(file.path, text, (message) => warnings.push(message));
      return fields;
    });
    const manifest = { ...build, file, folder: folderOf(file.path), name, text, warnings };
    cache.set(file.path, manifest);
    return manifest;
  }
}
