import { RepobriefError } from "../core/errors.js";
import type { Issue } from "../core/issue.js";
import { GitHub, isGithubHost } from "../remote/github.js";
import { RemoteError } from "../remote/remote-error.js";
import { readRemotes } from "../workspace/git/remotes.js";
import type { IssueContext } from "./context.js";

const OWNER_AND_NAME = String.raw`([\w-]+/(?!\.+(?:[/#]|$))[\w.-]+?)(?:\.git)?`;
/** A clone's address, in any of git's forms. */
const ADDRESS = new RegExp(String.raw`^(?:\w+://)?(?:[^@/]+@)?([\w.-]+)(?::\d+)?[:/]${OWNER_AND_NAME}/?$`);
const SHORT_NAME = new RegExp(`^${OWNER_AND_NAME}$`);
const ISSUE_URL = new RegExp(
  String.raw`^https?://([\w.-]+)(?::\d+)?/${OWNER_AND_NAME}/(?:issues|pull)/(\d{1,9})(?:[/?#]|$)`,
);
const ISSUE_NAME = new RegExp(String.raw`^(?:${OWNER_AND_NAME}(?=#))?#?(\d{1,9})$`);

export async function fromRemote<T>(action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    throw error instanceof RemoteError
      ? new RepobriefError("tracker_failed", error.message, error.hint)
      : error;
  }
}

function repositoryAt(address: string): string | undefined {
  const [, host = "", repository] = ADDRESS.exec(address) ?? [];
  return isGithubHost(host) ? repository : undefined;
}

export function repositoryIn(text: string): string {
  const repository = SHORT_NAME.exec(text)?.[1] ?? repositoryAt(text);
  if (repository) return repository;
  throw new RepobriefError(
    "invalid_request",
    "repository: expected OWNER/NAME, or its address on GitHub.",
    "For a GitHub of your own, set REPOBRIEF_GITHUB_URL to its API.",
  );
}

/** A fork's issues live in the original repository, so `upstream` goes first. */
export async function ownRepository({ root }: IssueContext): Promise<string> {
  const remotes = await readRemotes(root);
  const rankOf = (name: string): number => ["origin", "upstream"].indexOf(name);
  const [repository] = remotes
    .sort((a, b) => rankOf(b.name) - rankOf(a.name))
    .flatMap(({ url }) => repositoryAt(url) ?? []);
  if (repository) return repository;
  throw new RepobriefError(
    "invalid_request",
    "The workspace has no remote on GitHub.",
    "Name the repository as OWNER/NAME, or an issue by its URL or as OWNER/NAME#NUMBER.",
  );
}

/** Fetches an issue by number or URL. An imported issue is used as stored, and a synced copy stands in if GitHub fails. */
export async function fetchIssue(context: IssueContext, name: string): Promise<Issue> {
  const { run, resources } = context;
  const [, host, ...linked] = ISSUE_URL.exec(name) ?? [];
  const [named, digits] = host ? linked : (ISSUE_NAME.exec(name)?.slice(1) ?? []);
  return fromRemote(async () => {
    if (!digits || (host && !isGithubHost(host))) {
      const hint =
        "For a GitHub of your own, set REPOBRIEF_GITHUB_URL to its API. For another tracker, use `implement`.";
      throw new RepobriefError(
        "invalid_request",
        "issue: expected a number, OWNER/NAME#NUMBER, or an issue's URL on GitHub.",
        hint,
      );
    }
    const [number, source] = [Number(digits), resources.store.issues.source()];
    const kept = resources.store.issues.get(number);
    const stored = !named || kept?.url?.toLowerCase().includes(`/${named.toLowerCase()}/`) ? kept : undefined;
    if (stored && !source) return stored;
    try {
      const { issue, isCut } = await new GitHub(
        named ?? source?.repository ?? (await ownRepository(context)),
        run.signal,
      ).issue(number);
      if (isCut) run.warn("Only the issue's first 300 comments were read.");
      return issue;
    } catch (error) {
      if (!stored || !(error instanceof RemoteError)) throw error;
      run.warn(`This is the issue as it was last synced, without its comments. ${error.message}`);
      return stored;
    }
  });
}
