import { DamagedIndexError } from "../core/blocks.js";
import { setAsideIfCorrupt } from "./database.js";
import { IndexFolder } from "./index-folder.js";
import { DATABASE_KINDS } from "./schema.js";
import { isCorruption } from "./storage-error.js";
import type { Store } from "./store.js";

/**
 * Gets rid of the damage that an error tells of, so that the next attempt makes it anew. Gives a warning that
 * says so, or undefined if the error is of another kind or no damage is found.
 */
export function repair({ layout }: Store, error: unknown): string | undefined {
  if (error instanceof DamagedIndexError) {
    const folder = new IndexFolder(layout.index);
    try {
      folder.removeDamaged();
    } finally {
      folder.close();
    }
    return `${error.message} What it held is made again.`;
  }
  const files = isCorruption(error)
    ? DATABASE_KINDS.flatMap(
        (kind) => setAsideIfCorrupt(layout[kind], { keepsEarlier: kind === "user" }) ?? [],
      )
    : [];
  if (files.length === 0) return undefined;
  const loss = files.some((file) => file.startsWith(layout.user))
    ? " It had the saved selections, the issues, the query log and the vectors of remote models."
    : "";
  return `A damaged database was set aside as ${files.join(" and ")}, and made anew.${loss}`;
}
