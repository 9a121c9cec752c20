import { messageOf } from "../core/errors.js";
import type { Run } from "../core/run.js";
import { withFreeLock } from "../store/writer-lock.js";
import { attempt } from "./attempts.js";
import type { Runtime } from "./runtime.js";

/** Does the indexing that requests did not wait for. Nobody is listening, so a failure is kept for `status`. */
export async function finishIndex(job: { root: string; run: Run; runtime: Runtime }): Promise<void> {
  const { root, run, runtime } = job;
  let model: string | undefined;
  try {
    await attempt(job, async (context) => {
      model = context.settings.embedding.embedder;
      await withFreeLock(context.resources.store.layout.backgroundLock, async () => {
        const { corpus } = await context.corpus({});
        await corpus.indexAll(false);
        await corpus.vectors?.completeIfFree();
      });
    });
  } catch (error) {
    // The next request is told of wrong settings itself.
    if (run.signal?.aborted || model === undefined) return;
    const store = runtime.storeFor(root);
    const message = `Indexing in the background failed: ${messageOf(error)}`;
    const problem = { message, hint: "Run `repobrief index`.", time: runtime.clock.now() };
    await store.write("saveVectorNotes", model, { problem });
  }
}
