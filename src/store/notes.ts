import { existsSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../core/errors.js";
import { sha256 } from "../core/sha256.js";
import { withDatabase } from "./database.js";
import type { IndexFolder } from "./index-folder.js";
import { removeUnlessInUse } from "./layout.js";

export interface VectorProblem {
  message: string;
  hint: string;
  /** When the problem last occurred. */
  time: number;
  /** Set when a search hit the problem, so that the next search that reaches the model can clear it. */
  isOfSearch?: boolean;
  /** Set when the model's name now refers to a different model, so the stored vectors are unusable. */
  isModelChanged?: boolean;
}

/** What a workspace remembers of one model, apart from its vectors. */
export interface VectorNotes {
  /** Release 1.0.0's consent, which named no address and no paths. */
  isApproved?: boolean;
  /** The files and folders that `index` has allowed to be sent to a remote model, by the id of its address. */
  consents?: Record<string, string[]>;
  /** Identifies this model's stored vectors, if several models have had the same name. */
  space?: string;
  /** Why the last run left vectors missing. */
  problem?: VectorProblem;
}

/** Notes must survive upgrades, so their version is a constant and not a hash of the code. */
const VERSION = "1";

/**
 * Small facts about a workspace's index. Each note is a separate file, so
 * processes rarely write the same file.
 */
export class Notes {
  constructor(private readonly folder: IndexFolder) {}

  /** The workspace's folder. Clean-up uses it to find the indexes of deleted folders. */
  root(): string | undefined {
    return this.#read("root");
  }

  saveRoot(root: string): void {
    this.#write("root", root);
  }

  /** Identifies the folder that the notes describe, since several folders may have had this path. */
  owner(): string | undefined {
    return this.#read("owner");
  }

  saveOwner(owner: string | undefined): void {
    this.#write("owner", owner);
  }

  /** Deletes the notes on every model, including the consent to send code to it. */
  forgetModels(): void {
    for (const name of this.folder.list("note-model-")) this.folder.remove(name);
  }

  /** When this workspace last triggered a clean-up of the home folder. */
  tidiedAt(): number | undefined {
    return this.#read("tidied");
  }

  saveTidiedAt(time: number): void {
    this.#write("tidied", time);
  }

  /** When a task was first answered early, rather than wait for a small index. */
  hurriedAt(): number | undefined {
    return this.#read("hurried");
  }

  saveHurriedAt(time: number): void {
    this.#write("hurried", time);
  }

  /** Why the last background run failed. A later successful run clears the note. */
  failure(): string | undefined {
    return this.#read("failure");
  }

  saveFailure(message: string | undefined): void {
    this.#write("failure", message);
  }

  vectors(model: string): VectorNotes {
    return this.#read(nameOf(model)) ?? {};
  }

  /** Merges `notes` into the stored notes. A field that is set to undefined is removed. */
  saveVectors(model: string, notes: VectorNotes): void {
    this.#write(nameOf(model), { ...this.vectors(model), ...notes });
  }

  /**
   * Imports the root and the consents from release 1.0.0's `index.db`, then deletes it. The rest is rebuilt.
   */
  takeOverDatabase(): void {
    const file = join(this.folder.path, "index.db");
    if (!existsSync(file)) return;
    try {
      withDatabase(file, (database) => {
        const root = database.get<{ value: string }>("SELECT value FROM facts WHERE name = 'root'");
        if (root) this.saveRoot(root.value);
        for (const { model, notes } of database.all<{ model: string; notes: string }>(
          "SELECT * FROM vector_notes",
        ))
          this.saveVectors(model, { isApproved: (JSON.parse(notes) as VectorNotes).isApproved });
      });
    } catch (error) {
      // If the database is damaged, consent is lost: nothing is sent to a model until
      // the user runs `index` again.
      if (!codeOf(error)?.startsWith("SQLITE_") && !(error instanceof SyntaxError)) throw error;
    }
    for (const suffix of ["-wal", "-shm", ""]) removeUnlessInUse(file + suffix);
  }

  #read<T>(name: string): T | undefined {
    const file = this.folder.stampOf(`note-${name}`) ? this.folder.open(`note-${name}`, VERSION) : undefined;
    return file?.json<T>("value");
  }

  #write(name: string, value: unknown): void {
    if (value === undefined) this.folder.remove(`note-${name}`);
    else this.folder.write(`note-${name}`, VERSION, (writer) => writer.addJson("value", value));
  }
}

function nameOf(model: string): string {
  return `model-${sha256(model).slice(0, 16)}`;
}
