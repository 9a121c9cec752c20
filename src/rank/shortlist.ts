import { required } from "../core/collections.js";
import type { FileRole } from "../core/file-role.js";
import type { CorpusFile, FileId } from "../core/files.js";
import { take } from "../core/numbers.js";
import type { Chunk, Outline } from "../core/outline.js";
import { Page } from "../retrieve/page.js";
import type { Reader, Search } from "../retrieve/retriever.js";
import type { FileTable } from "../snapshot/file-table.js";
import { Lines } from "../text/lines.js";
import type { FileScores } from "./file-scores.js";
import { measureContent } from "./priors.js";

export interface Choice {
  limit: number;
  role?: FileRole;
  acceptsFile?(file: CorpusFile): boolean;
  /** A file needs one chunk that this accepts. */
  acceptsChunk?(path: string, chunk: Chunk): boolean;
}

/** Reads the files that rank best on what the index knows. Each is read once, and shown to every reader. */
export class Shortlist {
  readonly #pages = new Map<string, Page>();
  readonly #readers: Reader[] = [];

  constructor(
    private readonly search: Search,
    private readonly scores: FileScores,
  ) {}

  /** It also sees the files that were read before it came. */
  async addReader(read: Reader | undefined): Promise<void> {
    if (!read) return;
    this.#readers.push(read);
    for (const page of this.#pages.values()) await read(page);
  }

  pageOf({ path }: CorpusFile): Page {
    return required(this.#pages.get(path), `the page of ${path}`);
  }

  /** The best files that the choice accepts. */
  async choose({ limit, role, acceptsFile, acceptsChunk }: Choice): Promise<Page[]> {
    const order = accepted(this.search.findings.table, this.scores.order(role), acceptsFile);
    const chosen: Page[] = [];
    while (chosen.length < limit) {
      const batch = take(order, limit);
      if (batch.length === 0) break;
      for (const [index, outline] of (await this.search.corpus.outlines(batch)).entries()) {
        const file = required(batch[index], "a file");
        const isAccepted = !acceptsChunk || outline.chunks.some((chunk) => acceptsChunk(file.path, chunk));
        if (isAccepted && chosen.length < limit)
          chosen.push(this.#pages.get(file.path) ?? (await this.#read(file, outline)));
      }
    }
    return chosen;
  }

  async #read(file: CorpusFile, outline: Outline): Promise<Page> {
    const { corpus, findings, run } = this.search;
    await run.pause();
    await this.scores.judgeHeader(findings.idOf(file.path) ?? -1);
    const page = new Page(file, outline, new Lines(await corpus.text(file)));
    measureContent(findings, page);
    for (const read of this.#readers) await read(page);
    this.#pages.set(file.path, page);
    return page;
  }
}

function* accepted(
  table: FileTable,
  ids: Iterable<FileId>,
  accepts: Choice["acceptsFile"],
): Generator<CorpusFile, void> {
  for (const id of ids) if (accepts?.(table.at(id)) ?? true) yield table.at(id);
}
