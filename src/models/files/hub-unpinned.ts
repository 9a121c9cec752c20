import { randomUUID } from "node:crypto";
import type { Run } from "../../core/run.js";
import { expectOk } from "../../remote/http.js";
import { ModelError } from "../model.js";
import type { HubCache } from "./hub-cache.js";
import { download } from "./hub-download.js";
import { COMMIT, type HubReply, requestHubFile } from "./hub-request.js";
import type { Checks, ModelFiles } from "./model-files.js";

type Outcome = "settled" | "unknown-commit" | "bound-meanwhile";

/**
 * The files of a model without a pin. The hub's first reply binds the revision to a snapshot, so that files of two
 * versions never mix.
 */
export function unpinnedFiles(model: string, revision: string, cache: HubCache): ModelFiles {
  const retryHint = `Try again, or delete ${cache.folder} to download the model afresh.`;
  // A bare 404 may mean that the whole model is missing, so a file's absence is recorded only after another file
  // arrives.
  const unconfirmed = new Set<string>();

  /** Stores a reply's file, or its absence. `bound` is the snapshot that the revision had when the request was sent. */
  async function storeReply(
    reply: HubReply,
    file: string,
    bound: string | undefined,
    run: Run,
  ): Promise<Outcome> {
    const code = reply.hubHeader("x-error-code");
    const isAbsent = reply.status === 404 && (code ?? "EntryNotFound") === "EntryNotFound";
    if (!isAbsent) await expectOk(reply.endpoint, reply);
    const commit = reply.hubHeader("x-repo-commit")?.match(COMMIT)?.[0];
    if (isAbsent && !bound && !commit) {
      unconfirmed.add(file);
      return "settled";
    }
    // If a mirror names no commit, a random name keeps these files' vectors apart from those of other versions.
    const snapshot = bound ?? (await cache.bind(revision, commit ?? `unversioned-${randomUUID()}`));
    if (commit && COMMIT.test(snapshot) && commit !== snapshot) {
      if (!bound) return "bound-meanwhile";
      throw new ModelError(`The hub no longer has the model ${model} at the commit ${snapshot}.`, retryHint);
    }
    if (isAbsent) {
      // If the file was downloaded before, the hub has lost it, which is an error.
      if (typeof cache.recordOf(snapshot, file) === "object") await expectOk(reply.endpoint, reply);
      await cache.record(snapshot, file, "absent");
      return "settled";
    }
    const record = cache.recordOf(snapshot, file);
    const wanted = { file, known: record === "absent" ? undefined : record, hint: retryHint };
    const path = cache.pathOf(snapshot, file);
    await cache.record(
      snapshot,
      file,
      await cache.create(path, (into) => download(reply, into, wanted, run)),
    );
    return "settled";
  }

  async function fetchFile(file: string, run: Run): Promise<void> {
    const bound = cache.snapshotOf(revision);
    if (bound && COMMIT.test(bound) && bound !== revision) {
      const outcome = await requestHubFile({ model, revision: bound, file }, run, async (reply) =>
        lacksCommit(reply) ? "unknown-commit" : storeReply(reply, file, bound, run),
      );
      if (outcome === "settled") return;
    }
    const outcome = await requestHubFile({ model, revision, file }, run, (reply) =>
      storeReply(reply, file, bound, run),
    );
    if (outcome === "bound-meanwhile") await fetchFile(file, run);
  }

  async function isCached(file: string, checks: Checks, run: Run): Promise<boolean> {
    const snapshot = cache.snapshotOf(revision);
    const record = snapshot && cache.recordOf(snapshot, file);
    return (
      !!record &&
      (record === "absent" || cache.hasIntactFile(cache.pathOf(snapshot, file), record, checks, run))
    );
  }

  return {
    name: model,
    revision: () => cache.snapshotOf(revision),
    async find(file, run, checks = "hash"): Promise<string | undefined> {
      if (!(await isCached(file, checks, run))) await fetchFile(file, run);
      const snapshot = cache.snapshotOf(revision);
      if (!snapshot) return undefined;
      for (const absent of unconfirmed) {
        unconfirmed.delete(absent);
        if (!cache.recordOf(snapshot, absent)) await cache.record(snapshot, absent, "absent");
      }
      return cache.recordOf(snapshot, file) === "absent" ? undefined : cache.pathOf(snapshot, file);
    },
  };
}

/** Some mirrors name a commit but serve branches only. */
function lacksCommit({ status, hubHeader }: HubReply): boolean {
  return status === 403 || (status === 404 && hubHeader("x-error-code") !== "EntryNotFound");
}
