import type { Skip } from "../../core/files.js";
import type { Notice } from "../../core/notice.js";
import { idOf } from "../../core/ranges.js";
import type { Breakdown } from "../../pack/breakdown.js";
import type { CodeMap } from "../../pack/code-map.js";
import type { FileMap } from "../../pack/file-map.js";
import type { Hop } from "../../pack/flow/hops.js";
import { type FileRanking, pack, type SelectedFile, type SignatureFile } from "../../pack/pack.js";
import type { PhasePlan } from "../../pack/phases/phase.js";
import type { BriefOptions } from "../../pack/plan/brief.js";
import type { Omission } from "../../pack/plan/plan.js";
import type { TestToExtend } from "../../pack/plan/plan-context.js";
import type { PackPart } from "../../pack/split.js";
import type { Assessment } from "../../rank/confidence.js";
import type { WorkingSet } from "../../rank/working-set.js";
import type { SecretFinding } from "../../secrets/guard.js";
import { loadTokenizer, type TokenizerName } from "../../tokens/tokenizer.js";
import type { Opened, QueryContext } from "../query-context.js";
import { cleanTask, type Parsed } from "../requests.js";
import type { SearchedRepo } from "../team/query-context.js";
import { tokenizerFor } from "./tokenizer-choice.js";

/** `confidence` and `unmatched` are present only for a task. */
export interface ContextMetadata extends Partial<Assessment> {
  workspace: string;
  timestamp: number;
  /** The commit that was read, or the commit that the working tree is on. */
  commitSha?: string;
  /** The number of tokens in `text`. */
  totalTokens: number;
  /** Absent when there is no budget. */
  maxTokens?: number;
  tokenizer: TokenizerName;
  /** The number of files with source in `text`. */
  fileCount: number;
  symbolCount: number;
  parseTimeMs: number;
  cacheHits: number;
  cacheMisses: number;
  /** Whether every file was indexed, with its vectors, when the answer was made. */
  index: "complete" | "partial";
  /** The working set, limited to the files that the request could choose from. */
  workingSet: WorkingSet;
  /** The files with only signatures in `text`, and why each is there. */
  signatureFiles: SignatureFile[];
  omitted: Omission[];
  skipped: Skip[];
  secrets: SecretFinding[];
  /** The files whose text was the editor's, if there were any. */
  unsavedFiles?: string[];
  warnings: string[];
  notices?: Notice[];
  /** For the team index, the repositories that the pack draws on. */
  repos?: SearchedRepo[];
  /** For a task that asks for a change, the test to extend, if the pack has one. */
  test?: TestToExtend;
  /** With `phase`, the facts that the phase found. `text` shows as many of them as fit. */
  plan?: PhasePlan;
  /** For a question about a flow: its hops, in order. */
  flow?: Hop[];
  /** With `explain`: the best files for the task, and how each score adds up. */
  ranking?: FileRanking[];
  /** With `explain`: where the tokens go. */
  breakdown?: Breakdown;
}

export interface GeneratedContext {
  /** The rendered prompt. */
  text: string;
  /** With `split`: the same prompt as several texts, each of at most that many tokens. */
  parts?: PackPart[];
  fileMap: FileMap;
  codeMap: CodeMap;
  selectedFiles: SelectedFile[];
  metadata: ContextMetadata;
}

/** What a brief passes to `generateContext`: the files that it has opened, and the sections that it adds first. */
export type Basis = Pick<BriefOptions, "brief"> & Opened;

export async function generateContext(
  context: QueryContext,
  request: Parsed<"context">,
  basis?: Basis,
): Promise<GeneratedContext> {
  const { root, run, settings, startedAt: start } = context;
  // A split pack without a task is meant to hold everything, so it has no budget by default.
  const isWhole = request.split !== undefined && request.task === undefined;
  const defaultBudget = isWhole ? Number.POSITIVE_INFINITY : settings.selection.maxTokens;
  const { maxTokens = defaultBudget, maxFiles = settings.selection.maxFiles } = request;
  const { format = settings.output.format, secrets = settings.output.secrets, lineNumbers = false } = request;
  const packRequest = context.packRequest(request);
  if (basis) packRequest.selection.hasTask = true;
  const { corpus, commit, conclude, brief }: Basis = basis ?? (await context.open(request));
  const [tokenizer, commitSha] = await Promise.all([
    loadTokenizer(tokenizerFor(request, settings)),
    commit(),
  ]);
  const task = cleanTask(request.task ?? "");
  if (task === "" && request.task !== undefined) run.warn("The task is empty, so it chose nothing.");
  const { phase } = request;
  if (task === "" && phase && !basis)
    run.warn({
      code: "no_task",
      message: `The ${phase} phase needs a task, so it added nothing.`,
      remedy: { action: "give_task" },
    });
  const options = {
    ...packRequest,
    task,
    phase,
    budget: maxTokens,
    maxFiles,
    format,
    tokenizer,
    secrets,
    lineNumbers,
    fileMap: request.fileMap,
    repeatTask: request.repeatTask,
    comments: request.comments,
    brief,
    conventions: request.conventions,
    symbols: request.symbols,
    explain: request.explain,
    split: request.split,
  };
  const { text, parts, fileMap, codeMap, selectedFiles, tokens, ranking, ...reports } = await pack(
    corpus,
    options,
    run,
  );
  Object.assign(run.counts, { contexts: 1, contextTimeMs: performance.now() - start, contextTokens: tokens });
  const retrievedChunks = selectedFiles.flatMap(({ path, ranges }) =>
    ranges.map((range) => idOf(path, range)),
  );
  const latencyMs = Math.round(performance.now() - start);
  const entry = {
    query: task,
    queryId: request.queryId,
    phase,
    retrievedChunks,
    tokenCount: tokens,
    latencyMs,
  };
  const index = await conclude(task === "" ? undefined : entry, reports.index);
  const metadata: ContextMetadata = {
    workspace: root,
    timestamp: context.now(),
    commitSha,
    totalTokens: tokens,
    ...(Number.isFinite(maxTokens) && { maxTokens }),
    tokenizer: tokenizer.name,
    fileCount: selectedFiles.length,
    parseTimeMs: Math.round(run.counts.parseTimeMs),
    cacheHits: run.counts.cacheHits,
    cacheMisses: run.counts.cacheMisses,
    ...reports,
    index,
    ...context.unsaved,
    ...run.warned,
    ...(request.explain && { ranking }),
  };
  return { text, ...(parts && { parts }), fileMap, codeMap, selectedFiles, metadata };
}
