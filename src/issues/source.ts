import { HOUR_MS } from "../core/clock.js";
import { RepobriefError } from "../core/errors.js";
import type { Issue } from "../core/issue.js";
import type { Run } from "../core/run.js";
import { GitHub, type Repository } from "../remote/github.js";
import {
  githubApi,
  hostOfUrl,
  isGithubHost,
  normaliseHost,
  PUBLIC_HINT,
  PUBLIC_HOST,
} from "../remote/github-host.js";
import { RemoteError } from "../remote/remote-error.js";
import type { Store } from "../store/store.js";
import { plural } from "../text/wording.js";
import { readRemotes } from "../workspace/git/remotes.js";

/** The parts of a request that fetching and syncing issues need. */
export interface IssueContext {
  root: string;
  run: Run;
  resources: { store: Store };
  /** Throws if the home is temporary, so that what is stored would be lost when the process ends. */
  requireLastingHome(): void;
}

const OWNER_AND_NAME = String.raw`([\w-]+/(?!\.+(?:[/#]|$))[\w.-]+?)(?:\.git)?`;
/** Matches a clone URL in any of git's forms. */
const CLONE_URL = new RegExp(String.raw`^(?:\w+://)?(?:[^@/]+@)?([\w.-]+)(?::\d+)?[:/]${OWNER_AND_NAME}/?$`);
const SHORT_NAME = new RegExp(`^${OWNER_AND_NAME}$`);
const ISSUE_URL = new RegExp(
  String.raw`^https?://([\w.-]+)(?::\d+)?/${OWNER_AND_NAME}/(?:issues|pull)/(\d{1,9})(?:[/?#]|$)`,
);
const ISSUE_NAME = new RegExp(String.raw`^(?:${OWNER_AND_NAME}(?=#))?#?(\d{1,9})$`);

/** Runs `action`, and reports a failed request as a `tracker_failed` error. */
export async function withTrackerErrors<T>(action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    throw error instanceof RemoteError
      ? new RepobriefError("tracker_failed", error.message, error.hint)
      : error;
  }
}

function parseCloneUrl(address: string): Required<Repository> | undefined {
  const [, host, name] = CLONE_URL.exec(address) ?? [];
  return host && name ? { name, host: normaliseHost(host) } : undefined;
}

function wrongHostError(host: string): RepobriefError {
  const hint =
    host === PUBLIC_HOST
      ? PUBLIC_HINT
      : "For a GitHub of your own, set REPOBRIEF_GITHUB_URL to its API. For another tracker, use `implement`.";
  return new RepobriefError("invalid_request", `The API at ${githubApi()} does not serve ${host}.`, hint);
}

/** Parses `OWNER/NAME` or a clone URL. */
export function parseRepository(text: string): Repository {
  const name = SHORT_NAME.exec(text)?.[1];
  if (name) return { name };
  const repository = parseCloneUrl(text);
  if (repository && isGithubHost(repository.host)) return repository;
  if (repository) throw wrongHostError(repository.host);
  throw new RepobriefError(
    "invalid_request",
    "repository: expected OWNER/NAME, or its address on GitHub.",
    "For a GitHub of your own, set REPOBRIEF_GITHUB_URL to its API.",
  );
}

/**
 * Finds the workspace's GitHub repository: the one last synced from this API, or else that of a git remote. A fork's
 * issues live in the original repository, so the `upstream` remote is preferred.
 */
export async function workspaceRepository({ root, resources, run }: IssueContext): Promise<Repository> {
  const source = resources.store.issuesFor(run.currentFolder).source();
  if (source?.api === githubApi()) return { name: source.repository };
  const rankOf = (name: string): number => ["origin", "upstream"].indexOf(name);
  const repositories = (await readRemotes(root))
    .sort((a, b) => rankOf(b.name) - rankOf(a.name))
    .flatMap(({ url }) => parseCloneUrl(url) ?? []);
  const repository = repositories.find(({ host }) => isGithubHost(host));
  if (repository) return repository;
  if (repositories.some(({ host }) => host === PUBLIC_HOST)) throw wrongHostError(PUBLIC_HOST);
  throw new RepobriefError(
    "invalid_request",
    "The workspace has no remote on GitHub.",
    "Name the repository as OWNER/NAME, or an issue by its URL or as OWNER/NAME#NUMBER.",
  );
}

function parseIssueName(text: string): { number: number; named?: Repository } {
  const [, host, ...linked] = ISSUE_URL.exec(text) ?? [];
  const [name, digits] = host ? linked : (ISSUE_NAME.exec(text)?.slice(1) ?? []);
  if (digits)
    return { number: Number(digits), named: name ? { name, host: host && normaliseHost(host) } : undefined };
  throw new RepobriefError(
    "invalid_request",
    "issue: expected a number, OWNER/NAME#NUMBER, or an issue's URL on GitHub.",
    "For another tracker, use `implement`.",
  );
}

function belongsTo({ url }: Issue, { name, host }: Repository): boolean {
  return !!url?.toLowerCase().includes(`/${name.toLowerCase()}/`) && (!host || host === hostOfUrl(url));
}

/**
 * Fetches an issue by number or URL. An imported issue is used as stored, and a synced copy is used if GitHub fails.
 */
export function fetchIssue(context: IssueContext, text: string): Promise<Issue> {
  const { run, resources } = context;
  const [issues, { clock }] = [resources.store.issuesFor(run.currentFolder), resources.store];
  return withTrackerErrors(async () => {
    const [{ number, named }, source] = [parseIssueName(text), issues.source()];
    const kept = issues.get(number);
    const isFromThisApi = !source || named?.host || source.api === githubApi();
    const stored = kept && isFromThisApi && (!named || belongsTo(kept, named)) ? kept : undefined;
    const age = (): string =>
      describeAge(Math.max(issues.seenAt(number) ?? 0, source?.syncedAt ?? 0), clock.now());
    if (stored && !source) {
      run.warn(
        `This is a stored copy of the issue, imported ${age()}. \`repobrief issues import\` renews it.`,
      );
      return stored;
    }
    if (named?.host && !isGithubHost(named.host)) throw wrongHostError(named.host);
    try {
      const { issue, hasMoreComments } = await new GitHub(
        named ?? (await workspaceRepository(context)),
        run.signal,
      ).issue(number);
      if (hasMoreComments) run.warn("Only the issue's first 300 comments were read.");
      return issue;
    } catch (error) {
      if (!stored || !(error instanceof RemoteError)) throw error;
      run.warn(`This is the issue as it was last synced, ${age()}, without its comments. ${error.message}`);
      return stored;
    }
  });
}

/** For example, "3 days ago (2026-01-05)". */
function describeAge(time: number, now: number): string {
  const hours = Math.floor(Math.max(0, now - time) / HOUR_MS);
  const span = hours < 48 ? plural(hours, "hour") : plural(Math.floor(hours / 24), "day");
  return `${hours === 0 ? "less than an hour" : span} ago (${new Date(time).toISOString().slice(0, 10)})`;
}
