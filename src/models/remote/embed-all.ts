import type { Run } from "../../core/run.js";
import { formatNumber, plural } from "../../text/wording.js";
import { type Embedded, ModelError } from "../model.js";
import { type BatchLimits, batchesOf } from "./batch-limits.js";
import { BatchSender } from "./batch-sender.js";
import { FlowControl } from "./flow-control.js";
import type { VectorClient } from "./vector-client.js";

export interface EmbeddingJob {
  client: VectorClient;
  limits: BatchLimits;
  textTokens: number;
  countTokens(text: string): number;
  take(done: Embedded[]): Promise<void>;
}

/** Embeds the texts with a few batches in flight. Once the call has ended, nothing more is sent or delivered. */
export async function embedAll(texts: readonly string[], run: Run, job: EmbeddingJob): Promise<void> {
  const { limits, countTokens } = job;
  const flow = new FlowControl(job.client, run.signal);
  let remaining = texts.length;
  let deliveries = Promise.resolve();
  const sender = new BatchSender({
    flow,
    limits,
    isTooLong: (text) => countTokens(text) > job.textTokens,
    deliver(done): Promise<void> {
      remaining -= done.length;
      deliveries = deliveries.then(() => job.take(done));
      return deliveries;
    },
  });

  const inFlight = new Set<Promise<unknown>>();
  const drain = async (): Promise<void> => {
    await Promise.all(inFlight);
    flow.stopped.throwIfAborted();
    await sender.retrySuspects();
  };
  const onAbort = (): void => flow.stop(run.signal?.reason);
  run.signal?.addEventListener("abort", onAbort);
  try {
    for (const batch of batchesOf(texts, countTokens, limits)) {
      await run.pause();
      flow.stopped.throwIfAborted();
      const sent: Promise<unknown> = sender
        .send(batch)
        .catch((error: unknown) => flow.stop(error))
        .finally(() => inFlight.delete(sent));
      inFlight.add(sent);
      while (inFlight.size >= flow.concurrency) await Promise.race(inFlight);
      if (sender.hasSuspects) await drain();
    }
    await drain();
  } finally {
    await Promise.all(inFlight);
    run.signal?.removeEventListener("abort", onAbort);
  }

  if (remaining === 0) return;
  const failure = sender.lastFailure;
  const tally = `${formatNumber(remaining)} of ${plural(texts.length, "text")} could not be embedded.`;
  throw new ModelError(failure ? `${failure.message} ${tally}` : tally, failure?.hint ?? "Try again later.");
}
