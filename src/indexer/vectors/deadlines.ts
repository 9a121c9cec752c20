import { Run } from "../../core/run.js";
import { type Embedder, ModelError } from "../../models/model.js";

/** A download that takes longer is left to the background. */
const DOWNLOAD_MS = 8000;
/** The deadline for embedding an edit's chunks. Without one, a provider's retry hints can add up to minutes. */
const EDIT_MS = 5000;

/** Wraps an embedder so that it gives up after a few seconds, leaving the remaining texts without vectors. */
export function withEditDeadline(embedder: Embedder): Embedder {
  return {
    ...embedder,
    async embedAll(texts, run, take): Promise<void> {
      const deadline = AbortSignal.timeout(EDIT_MS);
      try {
        await embedder.embedAll(texts, new Run({ signal: either(deadline, run) }), take);
      } catch (error) {
        run.signal?.throwIfAborted();
        if (!deadline.aborted) throw error;
      }
    },
  };
}

function either(signal: AbortSignal, run: Run): AbortSignal {
  return run.signal ? AbortSignal.any([signal, run.signal]) : signal;
}

export class TooSlowError extends ModelError {
  constructor(name: string) {
    super(`The model of ${name} is not downloaded yet.`, "`repobrief index` waits for it.");
  }
}

/** Loads a model for a search, which does not wait long for a download. */
export async function loadInTime<T>(name: string, run: Run, load: (run: Run) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const limited = new Run({
    signal: either(controller.signal, run),
    onProgress({ stage, done, total }): void {
      run.progress(stage, done, total);
      timer ??= setTimeout(() => controller.abort(), DOWNLOAD_MS);
    },
  });
  try {
    return await load(limited);
  } catch (error) {
    run.signal?.throwIfAborted();
    throw controller.signal.aborted ? new TooSlowError(name) : error;
  } finally {
    clearTimeout(timer);
    for (const warning of limited.warnings) run.warn(warning);
  }
}
