import * as z from "zod";
import { inBatches } from "../core/collections.js";
import { RepobriefError } from "../core/errors.js";
import { isRemoteFailure } from "../remote/remote-error.js";
import { backoffMs } from "../remote/retry.js";
import { wait } from "../remote/waiting.js";
import { type Cluster, toNdjson } from "./cluster.js";
import type { DocumentRef } from "./documents.js";

/** One item of a bulk request. */
export interface Action {
  /** Names the item in an error message. */
  label: string;
  lines: string;
}

/** This is half of the request size that the smallest hosted clusters accept. */
const REQUEST_BYTES = 5 * 1024 * 1024;

const outcome = z.object({
  status: z.number(),
  error: z.object({ reason: z.string().nullish(), type: z.string() }).optional(),
});
const item = z.union([
  z.object({ index: outcome }).transform(({ index }) => index),
  z.object({ delete: outcome }).transform((each) => each.delete),
]);

export function indexAction({ repo, id }: DocumentRef, label: string, fields: object): Action {
  return { label, lines: toNdjson([{ index: { _id: id, routing: repo } }, { id, repo, ...fields }]) };
}

export function deleteAction({ repo, id }: DocumentRef): Action {
  return { label: "the deletion of an old file", lines: toNdjson([{ delete: { _id: id, routing: repo } }]) };
}

/** Resolves once the cluster has accepted every item. Returns the items that are too large for the cluster. */
export async function sendAll(cluster: Cluster, actions: readonly Action[]): Promise<Action[]> {
  const tooLarge: Action[] = [];
  for (const batch of inBatches(actions, REQUEST_BYTES, ({ lines }) => lines.length))
    tooLarge.push(...(await sendOrSplit(cluster, batch)));
  return tooLarge;
}

async function sendOrSplit(cluster: Cluster, actions: readonly Action[]): Promise<readonly Action[]> {
  try {
    await sendWithRetries(cluster, actions);
    return [];
  } catch (error) {
    if (
      !(
        error instanceof Error &&
        isRemoteFailure(error.cause, "rejected") &&
        error.cause.reply.status === 413
      )
    )
      throw error;
    if (actions.length === 1) return actions;
    const half = actions.length >> 1;
    return [
      ...(await sendOrSplit(cluster, actions.slice(0, half))),
      ...(await sendOrSplit(cluster, actions.slice(half))),
    ];
  }
}

/** A bulk request succeeds even when its items fail. Items with a transient failure are retried with backoff. */
async function sendWithRetries(cluster: Cluster, actions: readonly Action[]): Promise<void> {
  const { attempts } = cluster.policy;
  let pending = actions;
  for (let failures = 0; pending.length > 0; ) {
    const { items } = await cluster.call({
      // Without `require_alias`, writing to a deleted index would recreate it with no mapping.
      path: `/${cluster.files}/_bulk?require_alias=true&filter_path=items.*.status,items.*.error`,
      body: pending.map(({ lines }) => lines).join(""),
      reply: z.object({ items: z.array(item).length(pending.length) }),
    });
    const refused = pending.flatMap((action, at) => {
      const { status, error } = items[at] as z.output<typeof outcome>;
      // Deleting a document that is already gone gives a 404 without an error.
      const isAccepted = !error && (status < 300 || status === 404);
      return isAccepted
        ? []
        : {
            action,
            isTransient: status === 429 || status >= 500,
            reason: error?.reason ?? error?.type ?? `HTTP ${status}`,
          };
    });
    failures = refused.length < pending.length ? 1 : failures + 1;
    const fatal = refused.find(({ isTransient }) => !isTransient || failures >= attempts);
    if (fatal) {
      const message = `The team index would not take ${fatal.action.label}: ${cluster.quote(fatal.reason)}.`;
      throw new RepobriefError(
        "team_failed",
        message,
        "Searches still see the last push. Check the cluster, and push again.",
      );
    }
    pending = refused.map(({ action }) => action);
    if (pending.length > 0) await wait(backoffMs(failures, cluster.policy), cluster.run.signal);
  }
}
