import { codeOf, messageOf, RepobriefError } from "../core/errors.js";
import type { Run } from "../core/run.js";
import { repair } from "../store/repair.js";
import { DataFolderError, isStorageFailure } from "../store/storage-error.js";
import { FileChangedError } from "../workspace/file-set.js";
import { RequestContext } from "./request-context.js";
import type { Runtime } from "./runtime.js";

const MAX_ATTEMPTS = 5;

/** Runs a request, and restarts it if a file changes during the request or the storage fails. */
export async function attempt<T>(
  { root, run, runtime }: { root: string; run: Run; runtime: Runtime },
  action: (context: RequestContext) => Promise<T>,
): Promise<T> {
  const distrusted = new Set<string>();
  let storageFailures = 0;
  for (let count = 1; ; count++) {
    run.signal?.throwIfAborted();
    if (runtime.homeWarning) run.warn(runtime.homeWarning);
    if (runtime.dataWarning) run.warn(runtime.dataWarning);
    const context = new RequestContext(root, run, runtime, distrusted);
    runtime.runs.set(run, root);
    try {
      await context.workspace.prepare();
      await context.workspace.store.identify();
      const result = await action(context);
      context.finish();
      return result;
    } catch (error) {
      if (isStorageFailure(error)) context.workspace.retire();
      context.close();
      if (count === MAX_ATTEMPTS) throw finalError(error, runtime);
      if (error instanceof FileChangedError) context.workspace.tree.distrust(distrusted.add(error.path));
      else if (!isStorageFailure(error)) throw error;
      // A deleted home is simply created again, so only a second failure counts against it.
      else recover(error, context, { runtime, isRepeated: ++storageFailures > 1 });
    } finally {
      runtime.runs.delete(run);
      context.close();
    }
  }
}

/** Sets damaged data aside. If there is none and the failure is repeated, switches away from the folder that failed. */
function recover(
  error: unknown,
  { resources: { store }, run }: RequestContext,
  { runtime, isRepeated }: { runtime: Runtime; isRepeated: boolean },
): void {
  try {
    const warning = repair(store, error);
    if (warning) run.warn(warning);
    if (warning) return;
  } catch (cause) {
    // The next attempt will fail in the same way, and will then switch away from this home.
    if (!isRepeated) run.warn(`Damaged data could not be set aside: ${messageOf(cause)}.`);
  }
  try {
    if (isRepeated && error instanceof DataFolderError) runtime.keepDataInHome(messageOf(error));
    else if (isRepeated) runtime.useTemporaryHome(messageOf(error));
  } catch (cause) {
    throw codeOf(cause) === undefined ? cause : finalError(error, runtime);
  }
}

function finalError(error: unknown, runtime: Runtime): unknown {
  if (error instanceof FileChangedError) {
    const hint = "Try again when the files have settled, or add it to .aiignore.";
    return new RepobriefError("workspace_unstable", error.message, hint, { cause: error });
  }
  if (!isStorageFailure(error)) return error;
  const message = `The index in ${runtime.configuredHome} cannot be used: ${messageOf(error)}.`;
  const hint = "Free some disk space, or set REPOBRIEF_HOME to a writable folder.";
  return new RepobriefError("storage_failed", message, hint, { cause: error });
}
