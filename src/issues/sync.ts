import { toIssue } from "../config/issue-schema.js";
import { inBatches } from "../core/collections.js";
import { RepobriefError } from "../core/errors.js";
import type { IssueSource } from "../core/issue.js";
import { GitHub } from "../remote/github.js";
import { githubApi } from "../remote/github-host.js";
import { RemoteError } from "../remote/remote-error.js";
import type { IssueContext } from "./source.js";
import { parseRepository, withTrackerErrors, workspaceRepository } from "./source.js";

export interface IssuesRequest {
  action?: "status" | "sync" | "import" | "clear";
  repository?: string;
  full?: boolean;
  issues?: readonly unknown[];
}

export interface IssuesReply {
  /** The number of issues that the workspace now has. */
  total: number;
  /** The number of new or updated issues that this call stored. */
  received: number;
  /** The repository as `owner/name`, if the issues are synced. */
  repository?: string;
  syncedAt?: number;
}

/** How often a server syncs. */
const SYNC_INTERVAL_MS = 15 * 60 * 1000;
/** GitHub may list an update slightly after later updates, so each sync overlaps the last by this much. */
const OVERLAP_MS = 60_000;
const ISSUES_PER_WRITE = 500;

export async function manageIssues(context: IssueContext, request: IssuesRequest): Promise<IssuesReply> {
  const { store } = context.resources;
  const { action = "status", issues } = request;
  let received = 0;
  if (action !== "status") context.requireLastingHome();
  if (action === "clear") await store.write("eraseIssues");
  if (action === "import") received = await importIssues(context, issues);
  if (action === "sync") {
    const [earlier, api] = [store.issues.source(), await withTrackerErrors(async () => githubApi())];
    const { name: repository, host } = request.repository
      ? parseRepository(request.repository)
      : await workspaceRepository(context);
    const isSame = earlier?.repository === repository && earlier.api === api && !request.full;
    received = await sync(context, isSame ? earlier : { repository, api }, host);
  }
  const { repository, syncedAt } = store.issues.source() ?? {};
  return { total: store.issues.count(), received, repository, syncedAt };
}

/** Runs a server's periodic sync, but only if the user has synced before against the same API. */
export async function refreshIssues(context: IssueContext): Promise<void> {
  const { store } = context.resources;
  const source = store.issues.source();
  const dueAt = Math.max((source?.syncedAt ?? 0) + SYNC_INTERVAL_MS, source?.notBefore ?? 0);
  if (source && store.clock.now() >= dueAt && source.api === githubApi()) await sync(context, source);
}

async function importIssues(
  { resources: { store } }: IssueContext,
  given: IssuesRequest["issues"],
): Promise<number> {
  if (!given)
    throw new RepobriefError(
      "invalid_request",
      "An import needs `issues`.",
      "Give the list that `gh issue list --json` writes.",
    );
  // All issues are validated first, so that a bad list changes nothing. `gh api --slurp` gives a list of pages.
  const issues = given
    .flat()
    .flatMap((item, at) =>
      Object.hasOwn(Object(item), "pull_request") ? [] : toIssue(item, `Issue ${at + 1} of the list`),
    );
  if (issues.some(({ number }) => number === 0))
    throw new RepobriefError(
      "invalid_request",
      "An issue of the list has no number.",
      "Add `number` to the fields after --json.",
    );
  for (const batch of inBatches(issues, ISSUES_PER_WRITE, () => 1))
    await store.write("saveIssues", { issues: batch, seenAt: store.clock.now() });
  return issues.length;
}

/** Each page is stored with the URL of the next, so that an interrupted sync resumes there. */
async function sync(
  { resources: { store }, run }: IssueContext,
  start: IssueSource,
  host?: string,
): Promise<number> {
  const github = new GitHub({ name: start.repository, host }, run.signal);
  const seenAt = start.pending?.startedAt ?? store.clock.now();
  const { repository, api, since } = start;
  let [source, received] = [start, 0];
  const syncPage = async (): Promise<void> => {
    const { pending, etag } = source;
    const page = await github.page(pending?.next ?? github.firstPage(since), pending ? undefined : etag);
    const newest = Date.parse(page?.newestUpdate ?? "") - OVERLAP_MS;
    const nextSince = pending
      ? pending.since
      : Number.isNaN(newest)
        ? since
        : `${new Date(newest).toISOString().slice(0, 19)}Z`;
    const keptEtag = nextSince === since && !pending ? (page?.etag ?? etag) : undefined;
    source = page?.next
      ? {
          repository,
          api,
          since,
          syncedAt: start.syncedAt,
          pending: { next: page.next, since: nextSince, startedAt: seenAt },
        }
      : { repository, api, since: nextSince, etag: keptEtag, syncedAt: store.clock.now() };
    // GitHub does not list deletions, so only a full sync shows that an issue is gone.
    await store.write("saveIssues", {
      issues: page?.issues ?? [],
      seenAt,
      source,
      isComplete: !since && !source.pending && page !== undefined,
    });
    received += page?.issues.length ?? 0;
    run.progress("syncing", received, received + (source.pending ? 100 : 0));
  };
  await withTrackerErrors(async () => {
    try {
      do await syncPage();
      while (source.pending);
    } catch (error) {
      if (!(error instanceof RemoteError)) throw error;
      // If a first sync fails at once, nothing is stored, so the server will not start to sync by itself.
      if (source === start && start.syncedAt === undefined && !start.pending) throw error;
      const notBefore = store.clock.now() + Math.max(error.reply.retryAfterMs ?? 0, SYNC_INTERVAL_MS);
      // A page URL that was refused would be refused again, so the next sync starts over.
      const pending = error.kind === "rejected" || error.kind === "malformed" ? undefined : source.pending;
      await store.write("saveIssues", { issues: [], seenAt, source: { ...source, pending, notBefore } });
      throw new RemoteError(error.kind, error.message, `${error.hint} The issues so far are kept.`);
    }
  });
  return received;
}
