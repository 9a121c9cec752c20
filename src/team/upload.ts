import { deflateRawSync } from "node:zlib";
import { isChunkOfType } from "../core/chunk-type.js";
import { inBatches, required, sum } from "../core/collections.js";
import { mapLimited } from "../core/concurrency.js";
import { roleOf } from "../core/file-role.js";
import type { Skip } from "../core/files.js";
import { CHUNK_TYPES, type Chunk } from "../core/outline.js";
import { baseName, folderOf } from "../core/paths.js";
import { sha256 } from "../core/sha256.js";
import type { AnalysisPool } from "../indexer/analysis-pool.js";
import type { DocumentTerms } from "../indexer/document-terms.js";
import type { Source } from "../indexer/source.js";
import { languageOf } from "../outline/languages.js";
import type { SecretFinding } from "../secrets/guard.js";
import { unpackOutline } from "../store/packed-outline.js";
import { printablePath } from "../text/wording.js";
import type { FileSet } from "../workspace/file-set.js";
import { type Action, indexAction, sendAll } from "./bulk.js";
import type { Cluster } from "./cluster.js";
import { documentId } from "./documents.js";
import { addVectorField, type Layout } from "./layout.js";
import type { Entry } from "./pages.js";
import type { StoredVectors } from "./stored-vectors.js";
import { countedTokens, marksOf, packTerms, pathTokens } from "./terms.js";
import { embedFiles, knnVectors, type Model, textsToEmbed } from "./vectors.js";

export interface UploadContext {
  cluster: Cluster;
  layout: Layout;
  repo: string;
  generation: number;
  files: FileSet;
  pool: AnalysisPool;
  model: Model | undefined;
  stored: StoredVectors;
  makerOf(source: Source): string;
}

/** A redacted file, with everything that is derived from it. */
interface Analysed {
  entry: Entry;
  language: string;
  text: string;
  outline: Uint8Array;
  chunks: Chunk[];
  terms: DocumentTerms;
  secrets: SecretFinding[];
}

const BATCH_BYTES = 512 * 1024;
/** The overhead of one file in a batch. */
const FILE_BYTES = 2048;
/** With three batches in flight, the parser threads, the model and the cluster can all work at once. */
const BATCHES_IN_FLIGHT = 3;
/** A file with more chunks than this is data. The k-NN index gets only these, while the ranker still sees all. */
const MAX_KNN_CHUNKS = 1000;

/** Uploads files as documents that no head names yet. */
export class Upload {
  readonly entries: Entry[] = [];
  readonly skipped: Skip[] = [];
  readonly secrets: SecretFinding[] = [];
  chunks = 0;
  bytes = 0;
  #field: Promise<void> | undefined;

  constructor(private readonly context: UploadContext) {}

  async send(sources: readonly Source[]): Promise<void> {
    let done = 0;
    await mapLimited(batchesOf(sources), BATCHES_IN_FLIGHT, async (batch) => {
      await this.#sendBatch(await this.#analyse(batch));
      done += batch.length;
      this.context.cluster.run.progress("pushing", done, sources.length);
    });
  }

  /** Yields the texts that `send` would pass to the model, a batch at a time. */
  async *textsToEmbed(sources: readonly Source[]): AsyncGenerator<string[]> {
    for (const batch of batchesOf(sources)) {
      const files = await this.#analyse(batch);
      yield textsToEmbed(files, await this.context.stored.read(files.map(({ entry }) => entry)));
    }
  }

  async #analyse(sources: readonly Source[]): Promise<Analysed[]> {
    const { files, pool, model, repo, generation, makerOf, cluster } = this.context;
    cluster.run.signal?.throwIfAborted();
    const analyseOne = async (source: Source): Promise<Analysed> => {
      const { path, record, encoding, grammar } = source;
      const bytes = new Uint8Array(await files.read(record));
      const made = await pool.analyse({ bytes, encoding, grammar, wantTerms: true, redact: true });
      const [{ text, secrets }, outline] = [
        required(made.redacted, "the text"),
        required(made.outline, "an outline"),
      ];
      const content =
        secrets.length > 0
          ? { hash: sha256(text), size: Buffer.byteLength(text), isRedacted: true as const }
          : { hash: record.hash, size: record.size };
      const maker = makerOf(source);
      const id = documentId(repo, generation, path, content.hash, maker, model?.id ?? "");
      const { language } = source.file;
      const entry: Entry = { path, id, ...content, maker, ...(model && { model: model.id }) };
      if (language !== languageOf(path)) entry.language = language;
      const { chunks } = unpackOutline(outline).value;
      return {
        entry,
        language,
        text,
        outline,
        chunks,
        terms: required(made.terms, "the terms"),
        secrets: secrets.map((secret) => ({ path, ...secret })),
      };
    };
    return mapLimited(sources, pool.capacity, analyseOne);
  }

  async #sendBatch(batch: readonly Analysed[]): Promise<void> {
    const { cluster, repo, generation } = this.context;
    const vectors = await this.#vectorsOf(batch);
    const actions = batch.map((file, at): Action => {
      const { id, path } = file.entry;
      return indexAction({ repo, id }, printablePath(path), {
        generation,
        ...fieldsOf(file),
        ...vectors[at],
      });
    });
    const tooLarge = await sendAll(cluster, actions);
    this.bytes += sum(actions, ({ lines }) => lines.length);
    for (const [at, { entry, chunks, secrets }] of batch.entries()) {
      for (const secret of secrets) this.secrets.push(secret);
      if (tooLarge.includes(actions[at] as Action))
        this.skipped.push({ path: entry.path, reason: "too large for the cluster" });
      else {
        this.entries.push(entry);
        this.chunks += chunks.length;
      }
    }
  }

  async #vectorsOf(batch: readonly Analysed[]): Promise<object[]> {
    const { model, cluster, layout, stored } = this.context;
    if (!model) return [];
    const known = await stored.read(batch.map(({ entry }) => entry));
    const { rows, dimensions, refusals } = await embedFiles(model, batch, cluster.run, known);
    for (const [at, reason] of refusals)
      cluster.run.warn(
        `${model.name} would not take part of ${printablePath(batch[at]?.entry.path ?? "")}: ${reason}`,
      );
    if (dimensions === 0) return [];
    if (layout.hasKnn && !layout.models.includes(model.id))
      this.#field ??= addVectorField(cluster, model.id, dimensions);
    await this.#field;
    return rows.map((row) => ({
      vectors: base64(row),
      ...(layout.hasKnn && {
        chunks: knnVectors(row, dimensions, MAX_KNN_CHUNKS).map((vector) => ({ [model.id]: vector })),
      }),
    }));
  }
}

function batchesOf(sources: readonly Source[]): Source[][] {
  return [...inBatches(sources, BATCH_BYTES, ({ record }) => record.size + FILE_BYTES)];
}

function fieldsOf({ entry: { path }, language, text, outline, chunks, terms }: Analysed): object {
  const name = baseName(path).toLowerCase();
  const folders: string[] = [];
  for (let each = path; each !== ""; each = folderOf(each)) folders.push(each);
  return {
    terms: countedTokens(terms),
    pathTerms: pathTokens(path),
    marks: marksOf(text),
    role: roleOf(path),
    types: [language, name, ...Array.from(name.matchAll(/\./g), ({ index }) => name.slice(index + 1))],
    folders,
    kinds: CHUNK_TYPES.filter((type) => chunks.some((chunk) => isChunkOfType(path, chunk, [type]))),
    postings: base64(packTerms(terms)),
    outline: base64(outline),
    text: base64(deflateRawSync(text, { level: 1 })),
  };
}

function base64(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64");
}
