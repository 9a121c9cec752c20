import type { SecretMode } from "../../config/values.js";
import { chunkTypeOf, isChunkOfType } from "../../core/chunk-type.js";
import type { Corpus, Skip } from "../../core/corpus.js";
import { type Chunk, type ChunkType, qualifiedName } from "../../core/outline.js";
import { formatRange, overlaps } from "../../core/ranges.js";
import type { Run } from "../../core/run.js";
import { type Hit, orderHits } from "../../rank/hits.js";
import { SHORTLIST } from "../../rank/ranker.js";
import type { Signal } from "../../rank/weights.js";
import type { ScoredChange } from "../../retrieve/retriever.js";
import type { Tokenizer } from "../../text/tokenizer.js";
import { plain } from "../formats/plain.js";
import { type Sheet, Sheets } from "../plan/sheet.js";
import { type SecretFinding, SecretGuard } from "../secret-guard.js";
import { createSurveyor, type SurveyRequest, startRanker } from "../surveyor.js";

export interface SearchRequest extends SurveyRequest {
  query: string;
  limit: number;
  budget: number;
  tokenizer: Tokenizer;
  secrets: SecretMode;
}

export interface SearchResult {
  /** `path:start-end`, which `pack` takes as a path. */
  id: string;
  path: string;
  startLine: number;
  endLine: number;
  chunkType: ChunkType;
  /** Those that it defines or lies inside. */
  symbols: string[];
  content: string;
  tokens: number;
  /** The sum of its signals. */
  score: number;
  signals: Signal[];
}

export interface Found {
  results: SearchResult[];
  commits: ScoredChange[];
  tokenCount: number;
  skipped: Skip[];
  secrets: SecretFinding[];
}

/** The best chunks for a query, within a number of results and of tokens. */
export async function search(corpus: Corpus, request: SearchRequest, run: Run): Promise<Found> {
  const { tokenizer, chunkTypes } = request;
  const guard = new SecretGuard(request.secrets);
  const sheets = new Sheets(guard.cleaned(corpus), { format: plain, tokenizer, lineNumbers: false });
  const surveyor = await createSurveyor(corpus, { ...request, chunkTypes: [] }, sheets, run);
  const ranker = await startRanker(surveyor, request.query);
  const acceptsChunk =
    chunkTypes.length > 0
      ? (path: string, chunk: Chunk): boolean => isChunkOfType(path, chunk, chunkTypes)
      : undefined;
  const files = await ranker.best({ limit: SHORTLIST, acceptsChunk });

  const results: SearchResult[] = [];
  let tokenCount = 0;
  for (const hit of orderHits(files, ranker.query.length, acceptsChunk)) {
    if (results.length === request.limit) break;
    const [sheet] = await sheets.withText([hit.ranked.file]);
    const result = describeHit(hit, sheet as Sheet);
    if (tokenCount + result.tokens > request.budget) continue;
    guard.checkText(result.path, await corpus.text(hit.ranked.file), [result]);
    tokenCount += result.tokens;
    results.push(result);
  }
  return {
    results,
    commits: ranker.commits,
    tokenCount,
    skipped: [...(await corpus.skipped())],
    secrets: guard.report(run),
  };
}

function describeHit({ chunk, score, signals }: Hit, sheet: Sheet): SearchResult {
  const { path } = sheet.file;
  const { startLine, endLine } = chunk;
  const symbols = sheet.outline.symbols
    .filter(
      (symbol) =>
        symbol.kind !== "block" && overlaps(chunk, { startLine: symbol.line, endLine: symbol.endLine }),
    )
    .map(qualifiedName);
  return {
    id: `${path}:${formatRange(chunk)}`,
    path,
    startLine,
    endLine,
    chunkType: chunkTypeOf(path, chunk),
    symbols: [...new Set(symbols)],
    content: sheet.lines.slice(chunk),
    tokens: sheet.linesCost(chunk),
    score,
    signals,
  };
}
