import { randomUUID } from "node:crypto";
import type { Run } from "../../core/run.js";
import { expectOk } from "../../remote/http.js";
import { ModelError } from "../model.js";
import type { HubCache } from "./hub-cache.js";
import { download } from "./hub-download.js";
import { COMMIT, type HubReply, requestHubFile } from "./hub-request.js";
import type { Checks, ModelFiles } from "./model-files.js";

type Outcome = "settled" | "unknown-commit" | "fixed-meanwhile";

/** A model without a pin. The hub's first reply fixes the snapshot, so that files of two versions never mix. */
export function unpinnedFiles(model: string, revision: string, cache: HubCache): ModelFiles {
  const startAgain = `Try again, or delete ${cache.folder} to download the model afresh.`;
  // A bare 404 may mean that the whole model is missing, so it is only stored once some file has come.
  const unconfirmed = new Set<string>();

  /** `fixed` is the snapshot as it was when the request was made. */
  async function keep(reply: HubReply, file: string, fixed: string | undefined, run: Run): Promise<Outcome> {
    const code = reply.said("x-error-code");
    const isAbsent = reply.status === 404 && (code ?? "EntryNotFound") === "EntryNotFound";
    if (!isAbsent) await expectOk(reply.endpoint, reply);
    const commit = reply.said("x-repo-commit")?.match(COMMIT)?.[0];
    if (isAbsent && !fixed && !commit) {
      unconfirmed.add(file);
      return "settled";
    }
    // Where a mirror names no commit, a fresh name keeps these files' vectors apart from any others'.
    const snapshot = fixed ?? (await cache.fix(revision, commit ?? `unversioned-${randomUUID()}`));
    if (commit && COMMIT.test(snapshot) && commit !== snapshot) {
      if (!fixed) return "fixed-meanwhile";
      throw new ModelError(`The hub no longer has the model ${model} at the commit ${snapshot}.`, startAgain);
    }
    if (isAbsent) {
      // A file that was there once is not absent: the hub has lost it.
      if (typeof cache.recordOf(snapshot, file) === "object") await expectOk(reply.endpoint, reply);
      await cache.record(snapshot, file, "absent");
      return "settled";
    }
    const record = cache.recordOf(snapshot, file);
    const wanted = { file, known: record === "absent" ? undefined : record, hint: startAgain };
    const path = cache.pathOf(snapshot, file);
    await cache.record(
      snapshot,
      file,
      await cache.create(path, (into) => download(reply, into, wanted, run)),
    );
    return "settled";
  }

  async function fetchFile(file: string, run: Run): Promise<void> {
    const fixed = cache.snapshotOf(revision);
    if (fixed && COMMIT.test(fixed) && fixed !== revision) {
      const outcome = await requestHubFile({ model, revision: fixed, file }, run, async (reply) =>
        lacksCommit(reply) ? "unknown-commit" : keep(reply, file, fixed, run),
      );
      if (outcome === "settled") return;
    }
    const outcome = await requestHubFile({ model, revision, file }, run, (reply) =>
      keep(reply, file, fixed, run),
    );
    if (outcome === "fixed-meanwhile") await fetchFile(file, run);
  }

  async function isSettled(file: string, checks: Checks, run: Run): Promise<boolean> {
    const snapshot = cache.snapshotOf(revision);
    const record = snapshot && cache.recordOf(snapshot, file);
    return (
      !!record && (record === "absent" || cache.holds(cache.pathOf(snapshot, file), record, checks, run))
    );
  }

  return {
    name: model,
    revision: () => cache.snapshotOf(revision),
    async find(file, run, checks = "hash"): Promise<string | undefined> {
      if (!(await isSettled(file, checks, run))) await fetchFile(file, run);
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
function lacksCommit({ status, said }: HubReply): boolean {
  return status === 403 || (status === 404 && said("x-error-code") !== "EntryNotFound");
}
