import type { FileRole } from "../core/file-role.js";
import type { CorpusFile, FileId } from "../core/files.js";
import { take } from "../core/numbers.js";
import type { Chunk } from "../core/outline.js";
import { CandidateFile } from "../retrieve/candidate-file.js";
import { eachFile, type Measurer, type Measurers, type Search } from "../retrieve/retriever.js";
import type { DocumentFeatures } from "../snapshot/features.js";
import type { FileScores } from "./file-scores.js";
import { measureChunkPriors, measureFilePriors } from "./priors.js";
import type { ChangeVerdict } from "./ranked-file.js";
import { softmax } from "./weights.js";

export interface Choice {
  limit: number;
  role?: FileRole;
  acceptsFile?(file: CorpusFile): boolean;
  /** A file is chosen only if this accepts at least one of its chunks. */
  acceptsChunk?(path: string, chunk: Chunk): boolean;
}

/** A shortlisted file with its score in one answer. */
export interface Placed {
  candidate: CandidateFile;
  score: number;
  probability: number;
  change?: ChangeVerdict;
}

/** How many files have their features read before the best are chosen from them. */
export const SHORTLIST = 50;
const MAX_COSTLY_FILES = 12;

/** Loads the features of the best files so far, and runs each measuring step once for each file. */
export class Shortlist {
  readonly #loaded = new Map<FileId, CandidateFile>();
  /** How many of `#chunkSteps` have run for each chosen file. */
  readonly #progress = new Map<CandidateFile, number>();
  readonly #fileSteps: Measurer[];
  readonly #chunkSteps: Measurer[];

  constructor(
    private readonly search: Search,
    private readonly scores: FileScores,
    measurers: readonly Measurers[],
  ) {
    this.#fileSteps = [
      eachFile((candidate) => measureFilePriors(search.findings, candidate)),
      ...measurers.flatMap(({ measureFiles }) => measureFiles ?? []),
    ];
    this.#chunkSteps = [
      eachFile(measureChunkPriors),
      ...measurers.flatMap(({ measureChunks }) => measureChunks ?? []),
    ];
  }

  addChunkStep(step: Measurer): void {
    this.#chunkSteps.push(step);
  }

  /** The best of the shortlist, in order. */
  async place(choice: Choice, shortlisted = SHORTLIST): Promise<Placed[]> {
    const candidates = await this.choose({ ...choice, limit: Math.max(choice.limit, shortlisted) });
    const scores = this.scores.scoresOf(candidates.map(({ id }) => id));
    const kept = candidates
      .map((candidate, at) => ({ candidate, score: scores[at] as number }))
      .sort((a, b) => b.score - a.score || a.candidate.id - b.candidate.id)
      .slice(0, choice.limit);
    const probabilities = softmax(kept.map(({ score }) => score));
    return kept.map(({ candidate, score }, at) => ({
      candidate,
      score,
      probability: probabilities[at] as number,
    }));
  }

  /** Returns the best files that the choice accepts, with their file signals measured. */
  async choose({ limit, role, acceptsFile, acceptsChunk }: Choice): Promise<CandidateFile[]> {
    const { findings, run } = this.search;
    const all = this.scores.order(role);
    const order = this.affordable(
      acceptsFile ? accepted(all, (id) => acceptsFile(findings.table.at(id))) : all,
    );
    const chosen: CandidateFile[] = [];
    while (chosen.length < limit) {
      await run.pause();
      const batch = take(order, limit);
      if (batch.length === 0) break;
      for (const candidate of await this.load(batch))
        if (chosen.length < limit && (!acceptsChunk || hasChunk(candidate, acceptsChunk)))
          chosen.push(candidate);
    }
    return this.measure(chosen.map(({ id }) => id));
  }

  /** Drops all but the first few files that are costly to load. Paths, imports and history can nominate many. */
  affordable(ids: Iterable<FileId>): Generator<FileId, void> {
    const { corpus } = this.search;
    let costly = 0;
    return accepted(ids, (id) => !corpus.isCostly?.(id) || ++costly <= MAX_COSTLY_FILES);
  }

  /** Loads these files and measures their file signals. */
  async measure(ids: readonly FileId[]): Promise<CandidateFile[]> {
    const chosen = await this.load(ids);
    const fresh = chosen.filter((candidate) => !this.#progress.has(candidate));
    for (const candidate of fresh) {
      this.#progress.set(candidate, 0);
      this.scores.recordHeader(candidate);
    }
    if (fresh.length > 0) for (const step of this.#fileSteps) await step(fresh);
    return chosen;
  }

  /** Measures the chunk signals of chosen files. Call it before their chunks are scored. */
  async measureChunks(candidates: readonly CandidateFile[]): Promise<void> {
    await this.search.run.pause();
    for (const [at, step] of this.#chunkSteps.entries()) {
      const due = candidates.filter((candidate) => this.#progress.get(candidate) === at);
      if (due.length === 0) continue;
      await step(due);
      for (const candidate of due) this.#progress.set(candidate, at + 1);
    }
  }

  /** Loads the features of these files, without measuring any signal. */
  async load(ids: readonly FileId[]): Promise<CandidateFile[]> {
    const { corpus, findings } = this.search;
    const missing = ids.filter((id) => !this.#loaded.has(id));
    const features = missing.length > 0 ? await corpus.features(missing) : [];
    missing.forEach((id, at) => {
      this.#loaded.set(
        id,
        new CandidateFile(id, findings.table.at(id), features[at] as DocumentFeatures, corpus),
      );
    });
    return ids.map((id) => this.#loaded.get(id) as CandidateFile);
  }
}

function* accepted(ids: Iterable<FileId>, accepts: (id: FileId) => boolean): Generator<FileId, void> {
  for (const id of ids) if (accepts(id)) yield id;
}

function hasChunk(
  { file, features }: CandidateFile,
  accepts: (path: string, chunk: Chunk) => boolean,
): boolean {
  for (let at = 0; at < features.chunkCount; at++) if (accepts(file.path, features.chunk(at))) return true;
  return false;
}
