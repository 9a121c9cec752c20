import { replaceIn } from "../core/list-changes.js";
import { findPath, rangeBelow } from "../core/lists.js";
import { byPath, folderOf } from "../core/paths.js";
import { printablePath } from "../text/wording.js";
import { describeContent, skipsAmong } from "./file-set.js";
import { UNTRUSTED } from "./stamps.js";
import { type TreeRecord, WorkingTree } from "./working-tree.js";

interface Draft {
  record: TreeRecord;
  bytes: Buffer;
  /** The hash of the file when the editor sent the text, if there was one. */
  savedHash: string | undefined;
}

interface Overlaid {
  tree: WorkingTree;
  /** The files whose text is the editor's. */
  paths: string[];
  warnings: string[];
}

/** An editor's unsaved texts. A text is dropped when its file is next written, so it cannot go stale. */
export class UnsavedTexts {
  readonly #results = new WeakMap<WorkingTree, Overlaid>();

  /** `drafts` is plain data, so it can be handed to another process. */
  constructor(readonly drafts: Set<Draft>) {}

  static of(texts: ReadonlyMap<string, string>, { records }: WorkingTree, now: number): UnsavedTexts {
    const drafts = new Set<Draft>();
    for (const [path, text] of texts) {
      const bytes = Buffer.from(text.toWellFormed());
      const times = { mtimeMs: now, ctimeMs: now, ino: UNTRUSTED, isExecutable: false };
      const record = { path, target: undefined, ...describeContent(bytes), ...times, isUnsaved: true };
      const savedHash = findPath(records, path)?.hash;
      if (savedHash !== record.hash) drafts.add({ record, bytes, savedHash });
    }
    return new UnsavedTexts(drafts);
  }

  /** Returns the tree with these texts in place of its files. The ignore rules apply to the texts too. */
  async over(tree: WorkingTree): Promise<Overlaid> {
    const known = this.#results.get(tree);
    if (known) return known;
    const [drafts, warnings] = [[] as Draft[], [] as string[]];
    for (const draft of this.drafts) {
      const { path } = draft.record;
      const saved = findPath(tree.records, path);
      const refusal = saved ? undefined : await refusalOf(tree, path);
      if (refusal)
        warnings.push(`The unsaved text of ${printablePath(path || ".")} is not used: ${refusal}.`);
      else if (saved?.hash === draft.savedHash) drafts.push(draft);
      else this.drafts.delete(draft);
    }
    const records = drafts.map(({ record }) => record).sort(byPath);
    const paths = records.map(({ path }) => path);
    const entries = {
      ...tree.entries,
      records: replaceIn(tree.records, paths, records),
      skipped: replaceIn(tree.skipped, paths, skipsAmong(records)),
    };
    const held = new Map([...tree.held, ...drafts.map(({ record, bytes }) => [record.path, bytes] as const)]);
    const result = { tree: new WorkingTree(tree.rules, entries, held), paths, warnings };
    this.#results.set(tree, result);
    return result;
  }
}

/** Returns the reason why a new file could not be part of the tree, if there is one. */
async function refusalOf(
  { rules, records, skipped }: WorkingTree,
  path: string,
): Promise<string | undefined> {
  const [start, end] = rangeBelow(records, path);
  if (end > start || path === "") return "it is a folder";
  for (let above = path; above !== ""; above = folderOf(above))
    if (findPath(skipped, above) ?? findPath(records, above)) return `${printablePath(above)} is in its way`;
  return (await rules.judge(path, { isFolder: false })).excludedBy && "the ignore rules leave it out";
}
