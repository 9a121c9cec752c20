import { countLeading, groupBy, sum } from "../../../core/collections.js";
import type { CorpusFile } from "../../../core/files.js";
import type { LineRange } from "../../../core/outline.js";
import type { RankedChunk } from "../../../rank/chunk-scores.js";
import { reasonsFor } from "../../../rank/hits.js";
import type { RankedCandidate, ScoredFile } from "../../../rank/ranked-file.js";
import type { Ranker } from "../../../rank/ranker.js";
import type { CandidateFile } from "../../../retrieve/candidate-file.js";
import type { PackContext } from "../../pack-context.js";
import { type Area, areaOf } from "./areas.js";
import type { Tuning } from "./tuning.js";
import { chunkValues, passOnKnownValue } from "./values.js";

/** A chunk that is wanted for a reason other than matching the task. Its file need not be in the ranking. */
export interface ExtraChunk {
  ranked: ScoredFile;
  chunk: RankedChunk;
  reason: string;
  /** The chunk's minimum value, on the scale of a file's probability times a chunk's. */
  value: number;
}

/** A chunk that may be shown, with its value and cost. */
export interface Piece extends LineRange {
  /** The chunk's index in its file. */
  index: number;
  chunk: RankedChunk;
  value: number;
  /** The minimum value that an `ExtraChunk` sets. Crowding does not lower it. */
  floor: number;
  /** The estimated cost. */
  tokens: number;
}

/** A file that the task may need. It is valued from its stored features, and read only if it is nearly chosen. */
export interface Candidate {
  file: CorpusFile;
  stored: CandidateFile;
  reasons(): string[];
  area: Area;
  /** This and `value` are 0 for a file that only extra chunks ask for. */
  probability: number;
  value: number;
  /** In source order. Together they cover every line once. */
  pieces: Piece[];
}

/** Loads the candidates in the ranking's order, followed by the files of the extra chunks. */
export async function loadCandidates(
  { loader, selection, packages, ranker, known }: PackContext & { ranker: Ranker },
  ranking: readonly RankedCandidate[],
  extras: readonly ExtraChunk[],
  tuning: Tuning,
): Promise<Candidate[]> {
  const extrasOf = groupBy(extras, ({ ranked }) => ranked.file.path);
  const files = new Map(ranking.map((ranked) => [ranked.file.path, ranked]));
  const rankedPaths = new Set(files.keys());
  for (const { ranked } of extras)
    if (!files.has(ranked.file.path))
      files.set(ranked.file.path, {
        ...ranked,
        probability: 0,
        candidate: await ranker.candidateOf(ranked.file),
      });

  const values = chunkValues(ranking, ranker.query, tuning);
  if (!known.isEmpty) passOnKnownValue(values, known);

  const candidates: Candidate[] = [];
  for (const ranked of files.values()) {
    const { file, chunks, probability, candidate: stored } = ranked;
    loader.features.set(file.path, stored.features);
    if (selection.fixed.has(file) || known.hasWhole(file.path)) continue;
    const own = values.get(ranked);
    const value = sum(own ?? [], Number);
    const { chunkLengths, chunkLineCounts, chunkCommentCounts } = stored.features.columns;
    const saving = 1 - loader.commentShare(file);
    const shareOf = (index: number): number =>
      1 - (saving * (chunkCommentCounts[index] as number)) / (chunkLineCounts[index] || 1);
    const pieces = chunks.map(
      (chunk, index): Piece => ({
        startLine: chunk.startLine,
        endLine: chunk.endLine,
        index,
        chunk,
        value: own?.[index] ?? 0,
        floor: 0,
        tokens: ((chunkLengths[index] as number) * shareOf(index)) / tuning.charactersPerToken,
      }),
    );
    const wanted = extrasOf.get(file.path) ?? [];
    for (const extra of wanted) {
      const piece = pieces[pieceAt(pieces, extra.chunk.startLine)];
      if (piece) piece.floor = Math.max(piece.floor, extra.value);
    }
    let matched: string[] | undefined;
    const reasons = (): string[] => {
      matched ??= rankedPaths.has(file.path) ? reasonsFor(ranked, ranked.change?.tie) : [];
      return [...new Set([...matched, ...wanted.map(({ reason }) => reason)])];
    };
    candidates.push({
      file,
      stored,
      reasons,
      area: await areaOf(packages, file),
      probability,
      value,
      pieces,
    });
  }
  return candidates;
}

/** The index of the piece that a line lies in. */
export function pieceAt(pieces: readonly Piece[], line: number): number {
  return countLeading(pieces, ({ endLine }) => endLine < line);
}

/** A piece's value before anything is chosen. */
export function baseValue({ value, floor }: Piece): number {
  return Math.max(value, floor);
}

/** A piece's base value per token, if it were shown as a separate slice. */
export function baseRate(piece: Piece, tuning: Tuning): number {
  return baseValue(piece) / (piece.tokens + tuning.sliceTokens);
}
