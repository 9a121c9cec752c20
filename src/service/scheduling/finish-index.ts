import { messageOf } from "../../core/errors.js";
import type { Run } from "../../core/run.js";
import { withFreeLock } from "../../store/writer-lock.js";
import { attempt } from "../attempts.js";
import type { Runtime } from "../runtime.js";

/**
 * Does the indexing that requests did not wait for. No caller is listening, so a failure is stored for `status` and the
 * next partial answer.
 */
export async function finishIndex(job: { root: string; run: Run; runtime: Runtime }): Promise<void> {
  const { root, run, runtime } = job;
  let hasStarted = false;
  try {
    await attempt(job, async (context) => {
      const { store } = context.resources;
      hasStarted = true;
      await withFreeLock(store.layout.backgroundLock, async () => {
        const { corpus } = await context.corpus({});
        await corpus.indexAll(false);
        await corpus.vectors?.completeIfFree();
      });
    });
  } catch (error) {
    // If the settings are invalid, the next request reports that itself.
    if (run.signal?.aborted || !hasStarted) return;
    const message = `Indexing in the background failed: ${messageOf(error).replace(/\.?$/, ".")} Run \`repobrief index\`.`;
    runtime.storeFor(root).notes.saveFailure(message);
  }
}
