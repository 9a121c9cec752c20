import { statSync } from "node:fs";
import { codeOf, isMissingFile } from "../core/errors.js";
import type { Connection } from "./sqlite.js";

/** After this long without a write, the logs are copied into their databases, and the connections closed. */
const IDLE_MS = 1000;
/** The first does the slow part, which holds up no other writer. Neither waits for a reader. */
const CHECKPOINT = "PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(PASSIVE); PRAGMA wal_checkpoint(TRUNCATE)";

/** Tells one file from another that has taken its name. While a file is open, no other can have its inode. */
export function identityOf(file: string): string | undefined {
  try {
    const { dev, ino } = statSync(file, { bigint: true });
    return `${dev} ${ino}`;
  } catch (error) {
    if (isMissingFile(error)) return undefined;
    throw error;
  }
}

/** A writer thread's connections. Opening one takes longer than most writes do. */
export class KeptOpen {
  readonly #open = new Map<string, { database: Connection; identity: string | undefined }>();
  readonly #timer = setTimeout(() => this.#rest(), IDLE_MS);

  get(file: string, open: () => Connection): Connection {
    this.#timer.refresh();
    const identity = identityOf(file);
    const kept = this.#open.get(file);
    if (kept && kept.identity === identity) return kept.database;
    this.close(file);
    const database = open();
    this.#open.set(file, { database, identity });
    return database;
  }

  close(file: string): void {
    this.#open.get(file)?.database.close();
    this.#open.delete(file);
  }

  #rest(): void {
    for (const [file, { database, identity }] of this.#open) {
      try {
        if (identityOf(file) === identity) database.exec(CHECKPOINT);
      } catch (error) {
        // Nothing is lost, and the next write meets the same fault with someone to tell.
        if (codeOf(error) === undefined) throw error;
      }
      this.close(file);
    }
  }
}
