import { randomUUID } from "node:crypto";
import type { FileLinks } from "../graph/file-links.js";
import type { Connection } from "./sqlite.js";

export interface StoredLinks {
  links: FileLinks[];
  /** Changes with every write. */
  generation: string;
}

export interface LinkChange {
  relinked: readonly FileLinks[];
  removed: readonly number[];
  /** Whether `relinked` takes the place of all that is stored. */
  isFromScratch: boolean;
}

type Row = Pick<FileLinks, "id" | "path" | "key" | "surface"> & { data: Uint8Array };

/** The lengths of the five lists of words. */
const HEADER = 5;

/** Links that other code made are not given. Call it inside one read. */
export function readLinks(index: Connection, version: string): StoredLinks {
  const generation = generationOf(index);
  const rows = generation.startsWith(`${version} `) ? index.all<Row>("SELECT * FROM links") : [];
  return { links: rows.map(decode), generation };
}

/** Does nothing if another process has written since `generation` was read. The next request catches up. */
export function writeLinks(index: Connection, change: LinkChange, generation: string, version: string): void {
  if (generationOf(index) !== generation) return;
  if (change.isFromScratch) index.exec("DELETE FROM links");
  for (const id of change.removed) index.run("DELETE FROM links WHERE id = ?", id);
  for (const each of change.relinked)
    index.run(
      "REPLACE INTO links VALUES (?, ?, ?, ?, ?)",
      each.id,
      each.path,
      each.key,
      each.surface,
      encode(each),
    );
  index.run("REPLACE INTO facts VALUES ('links', ?)", `${version} ${randomUUID()}`);
}

function generationOf(index: Connection): string {
  return index.get<{ value: string }>("SELECT value FROM facts WHERE name = 'links'")?.value ?? "";
}

function encode({ imports, probes, targets, defined, loose, looseCounts }: FileLinks): Uint8Array {
  const lists = [imports, probes, targets, defined, loose];
  const header = Uint32Array.from(lists, ({ length }) => length);
  return Buffer.concat(
    [header, ...lists, looseCounts].map(
      (each) => new Uint8Array(each.buffer, each.byteOffset, each.byteLength),
    ),
  );
}

function decode({ id, path, key, surface, data }: Row): FileLinks {
  // A view of 32-bit words has to start at a multiple of four.
  const bytes = data.byteOffset % 4 === 0 ? data : new Uint8Array(data);
  const words = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length >>> 2);
  let end = HEADER;
  const next = (list: number): Uint32Array => {
    const start = end;
    end += words[list] ?? 0;
    return words.subarray(start, end);
  };
  const [imports, probes, targets, defined, loose] = [next(0), next(1), next(2), next(3), next(4)];
  return {
    id,
    path,
    key,
    surface,
    imports,
    probes,
    targets,
    defined,
    loose,
    looseCounts: bytes.subarray(end * 4),
  };
}
