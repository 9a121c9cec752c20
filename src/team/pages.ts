import type { Change } from "../core/activity.js";
import { hash32 } from "../core/hash.js";
import { sha256 } from "../core/sha256.js";
import { packJson, unpackJson } from "../store/packed-json.js";
import { type Action, indexAction } from "./bulk.js";
import type { Cluster } from "./cluster.js";
import { documentId, readParts } from "./documents.js";
import { type Head, HeadMovedError, type PageRef } from "./heads.js";

/** One file of a pushed commit. */
export interface Entry {
  path: string;
  /** The id of the file's document. */
  id: string;
  /** The hash of the file's bytes, after redaction. A hash of the original would let a weak password be guessed. */
  hash: string;
  size: number;
  isRedacted?: true;
  /** Set only if the language differs from the one that the path implies. */
  language?: string;
  /** A hash of the code that made the file's document. */
  maker: string;
  /** The model that made the file's vectors. */
  model?: string;
}

/** The average number of items in a page of each kind. */
const [ENTRIES_PER_PAGE, CHANGES_PER_PAGE] = [256, 64];
export const MAX_CHANGES = 2000;
const PAGES_PER_READ = 200;

/** Splits a head's lists of files and commits into pages, and writes only the pages that the previous head lacks. */
export class PageWriter {
  readonly actions: Action[] = [];
  readonly #known: Map<string, PageRef>;

  constructor(
    private readonly repo: string,
    private readonly generation: number,
    earlier: readonly PageRef[],
  ) {
    this.#known = new Map(earlier.map((page) => [page.hash, page]));
  }

  entries(entries: readonly Entry[]): PageRef[] {
    return this.#add(entries, ({ path }) => hash32(path) % ENTRIES_PER_PAGE === 0);
  }

  history(changes: readonly Change[]): PageRef[] {
    return this.#add(changes, ({ id }) => hash32(id) % CHANGES_PER_PAGE === 0);
  }

  /** Page boundaries depend on the items' hashes, so an insertion or deletion changes a single page. */
  #add<T>(items: readonly T[], isLast: (item: T) => boolean): PageRef[] {
    const { repo, generation } = this;
    const pages: PageRef[] = [];
    for (let [start, end] = [0, 1]; end <= items.length; end++) {
      if (end < items.length && !isLast(items[end - 1] as T)) continue;
      const page = items.slice(start, end);
      const hash = sha256(JSON.stringify(page)).slice(0, 24);
      const { id } = this.#known.get(hash) ?? { id: documentId(repo, generation, hash) };
      if (!this.#known.has(hash))
        this.actions.push(
          indexAction({ repo, id }, "the list of files", {
            generation,
            page: Buffer.from(packJson(page)).toString("base64"),
          }),
        );
      pages.push({ id, hash });
      start = end;
    }
    return pages;
  }
}

/** Reads a head's files, sorted by path. */
export function readEntries(cluster: Cluster, { name, entries }: Head): Promise<Entry[]> {
  return readPages(cluster, name, entries);
}

/** Reads about `count` of a head's commits, newest first. */
export function readHistory(cluster: Cluster, { name, history }: Head, count: number): Promise<Change[]> {
  return readPages(
    cluster,
    name,
    count >= MAX_CHANGES ? history : history.slice(0, Math.ceil(count / CHANGES_PER_PAGE)),
  );
}

async function readPages<T>(cluster: Cluster, repo: string, pages: readonly PageRef[]): Promise<T[]> {
  const lists: T[][] = [];
  for (let at = 0; at < pages.length; at += PAGES_PER_READ) {
    const refs = pages.slice(at, at + PAGES_PER_READ).map(({ id }) => ({ repo, id }));
    for (const parts of await readParts(cluster, refs, ["page"])) {
      if (!parts?.page) throw new HeadMovedError(repo);
      lists.push(unpackJson<T[]>(parts.page).value);
    }
  }
  return lists.flat();
}
