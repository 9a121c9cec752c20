import { compareLists } from "../core/list-changes.js";
import { placeOf, rangeBelow } from "../core/lists.js";
import { folderOf, joinPath } from "../core/paths.js";
import { Run } from "../core/run.js";
import { runLater, type Steps } from "../core/steps.js";
import type { FileRecord } from "./file-set.js";
import { hashFolder, type MerkleChild } from "./merkle.js";

/** The Merkle hashes of a changing list's folders. After an edit, only that file's ancestors are hashed again. */
export class FolderHashes {
  /** How many folders have been hashed. */
  hashed = 0;

  constructor(
    private records: readonly FileRecord[] = [],
    private hashes: ReadonlyMap<string, string> = new Map(),
  ) {}

  /** Returns the cached hashes that are still valid for these records. */
  validFor(records: readonly FileRecord[]): Map<string, string> {
    const hashes = new Map(this.hashes);
    if (hashes.size === 0) return hashes;
    const { added, removed } = compareLists(this.records, records);
    const changed = [...added.map((at) => records[at]), ...removed.map((at) => this.records[at])];
    for (let { path } of changed as FileRecord[])
      while (path !== "") {
        path = folderOf(path);
        hashes.delete(path);
      }
    return hashes;
  }

  async rootOf(records: readonly FileRecord[], run = new Run()): Promise<string> {
    const hashes = this.validFor(records);
    const root = hashes.get("") ?? (await runLater(this.#hash("", records, hashes), run));
    [this.records, this.hashes] = [records, hashes];
    return root;
  }

  *#hash(folder: string, records: readonly FileRecord[], hashes: Map<string, string>): Steps<string> {
    if (++this.hashed % 100 === 0) yield;
    const nameStart = folder === "" ? 0 : folder.length + 1;
    const children: MerkleChild[] = [];
    for (let [at, end] = rangeBelow(records, folder); at < end; ) {
      const { path, hash } = records[at] as FileRecord;
      const slash = path.indexOf("/", nameStart);
      const name = path.slice(nameStart, slash < 0 ? undefined : slash);
      if (slash < 0) {
        children.push({ name, hash, isFolder: false });
        at++;
        continue;
      }
      const child = joinPath(folder, name);
      children.push({
        name,
        hash: hashes.get(child) ?? (yield* this.#hash(child, records, hashes)),
        isFolder: true,
      });
      // "0" is the character after "/".
      at = placeOf(records, `${child}0`, at, end);
    }
    const hash = hashFolder(children);
    hashes.set(folder, hash);
    return hash;
  }
}
