import { type BlockFile, type BlockWriter, blocksInMemory } from "../core/blocks.js";
import type { ScopeCache } from "../snapshot/history.js";
import type { IndexFolder } from "../store/index-folder.js";
import { codeVersion } from "./code-versions.js";

const NAME = "scoped-history";

/**
 * Stores the scoped history that a process's first search derives, for the next process. Later searches run optimised
 * code, which derives it faster than it could be written.
 */
export class ScopeFile implements ScopeCache {
  #isFirst = true;
  #unsaved: { version: string; fill(writer: BlockWriter): void } | undefined;

  constructor(
    private readonly folder: IndexFolder,
    private readonly historyKey: string,
  ) {}

  get(scopeKey: () => string, derive: () => (writer: BlockWriter) => void): BlockFile {
    if (!this.#isFirst) return blocksInMemory(derive());
    this.#isFirst = false;
    const version = `${codeVersion("paths")} ${this.historyKey} ${scopeKey()}`;
    const stored = this.folder.open(NAME, version);
    if (stored) return stored;
    const fill = derive();
    this.#unsaved = { version, fill };
    return blocksInMemory(fill);
  }

  save(): void {
    const unsaved = this.#unsaved;
    this.#unsaved = undefined;
    if (unsaved) this.folder.write(NAME, unsaved.version, unsaved.fill);
  }
}
