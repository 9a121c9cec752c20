import { idOf } from "../../core/ranges.js";
import { bodyOf, callLinesOf } from "../../pack/flow/call-tree.js";
import { type FlowSources, findFlow } from "../../pack/flow/find-flow.js";
import type { Hop } from "../../pack/flow/hops.js";
import type { FlowQuestion } from "../../pack/flow/question.js";
import type { Ranker } from "../../rank/ranker.js";
import { type Signal, signalOf } from "../../rank/weights.js";
import type { SecretGuard } from "../../secrets/guard.js";
import type { LabelledHit } from "./result.js";

type Hits = Iterable<LabelledHit> | AsyncIterable<LabelledHit>;

export interface FoundFlow {
  hops: Hop[];
  /** Yields the chunks of the best chain's hops in order, and then the other matches. */
  lead(matches: Hits): Hits;
}

/** The gap between the scores of consecutive hops, which keeps them in order. */
const NUDGE = 0.01;

export async function searchFlow(
  question: FlowQuestion,
  ranker: Ranker,
  sources: FlowSources & { guard: SecretGuard },
): Promise<FoundFlow | undefined> {
  const flow = await findFlow(question, ranker, sources);
  if (!flow) return undefined;
  const { all, best } = flow;
  await all.audit(sources.corpus, sources.guard);
  const [top] = await ranker.bestCandidates({ limit: 1 });
  const hits = new Map<string, LabelledHit>();
  for (const [at, step] of best.steps.entries()) {
    const { file } = best.fileOf(step);
    const { features } = await ranker.candidateOf(file);
    const { startLine } = bodyOf(step, best.steps);
    const signals = [signalOf("flow", (top?.score ?? 0) + NUDGE * (best.steps.length - at), 1)];
    const scored = { signals, score: signals[0]?.value ?? 0 };
    const chunk = {
      ...features.chunk(features.chunkAt(startLine)),
      score: scored.score,
      explain: (): Signal[] => signals,
      probability: 1,
      isMatch: true,
    };
    const ranked = { file, ...scored, retrievers: [], chunks: [chunk] };
    const id = idOf(file.path, chunk);
    const lines = [...(hits.get(id)?.lines ?? []), startLine, ...callLinesOf(step, best.steps)];
    hits.set(id, { ranked, chunk, ...scored, facet: "flow", ...hits.get(id), lines });
  }
  return {
    hops: all.hops,
    async *lead(matches): AsyncGenerator<LabelledHit> {
      yield* hits.values();
      for await (const hit of matches) if (!hits.has(idOf(hit.ranked.file.path, hit.chunk))) yield hit;
    },
  };
}
