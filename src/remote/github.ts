import { commentsSchema, toIssue } from "../config/issue-schema.js";
import { messageOf } from "../core/errors.js";
import type { Issue } from "../core/issue.js";
import { describeEndpoint, type Endpoint, readEnv } from "./endpoint.js";
import { type ReplyHeaders, readErrorBody } from "./error-body.js";
import { malformed, statusFailure } from "./failures.js";
import { githubApi, hostOfUrl, PUBLIC_HINT, PUBLIC_HOST } from "./github-host.js";
import { MAX_ERROR_BYTES, type Reply, readJson, readText, send } from "./http.js";
import { RemoteError } from "./remote-error.js";
import { type RetryPolicy, withRetries } from "./retry.js";

export interface Repository {
  /** `owner/name`. */
  name: string;
  /** The host, if the repository was named by a URL. */
  host?: string;
}

export interface IssuePage {
  issues: Issue[];
  /** The time of the page's latest update. This includes pull requests, which `issues` leaves out. */
  newestUpdate?: string;
  next?: string;
  etag?: string;
}

const HEADERS = { accept: "application/vnd.github+json", "x-github-api-version": "2022-11-28" };
const TIMEOUT_MS = 30_000;
/** The wait that GitHub requires when a reply names no time. */
const MIN_THROTTLE_MS = 60_000;
const RETRIES: RetryPolicy = { attempts: 4, firstWaitMs: 500, longestWaitMs: 65_000, patienceMs: 5_000 };
const MAX_COMMENT_PAGES = 3;

/** A client for one repository's issues. It sends requests one at a time, as GitHub asks. */
export class GitHub {
  readonly #base: string;

  constructor(
    private readonly repository: Repository,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.#base = `${githubApi()}/repos/${repository.name}/issues`;
  }

  /** Sorts by latest update, so that an update during the sync can repeat an issue but never hide another. */
  firstPage(since: string | undefined): string {
    return `${this.#base}?state=all&sort=updated&direction=desc&per_page=100${since ? `&since=${since}` : ""}`;
  }

  /** Returns undefined if the page still has that ETag. */
  async page(url: string, etag?: string): Promise<IssuePage | undefined> {
    const reply = await this.#get(url, etag);
    if (!reply) return undefined;
    if (!Array.isArray(reply.value)) throw malformed(this.#endpoint(url), "it is not a list of issues");
    const all = reply.value.map((item) => ({
      issue: this.#issueOf(item, url),
      isPull: "pull_request" in item,
    }));
    return {
      issues: all.filter(({ isPull }) => !isPull).map(({ issue }) => issue),
      newestUpdate: all
        .flatMap(({ issue }) => issue.updatedAt ?? [])
        .sort()
        .at(-1),
      next: nextPage(reply.headers),
      etag: reply.headers.etag,
    };
  }

  /** Fetches an issue with its first 300 comments. */
  async issue(number: number): Promise<{ issue: Issue; hasMoreComments: boolean }> {
    const url = `${this.#base}/${number}`;
    const { value } = (await this.#get(url)) ?? {};
    const issue = this.#issueOf(value, url);
    let next = (value as { comments?: unknown }).comments ? `${url}/comments?per_page=100` : undefined;
    for (let page = 0; next && page < MAX_COMMENT_PAGES; page++) {
      const reply = await this.#get(next);
      const { data } = commentsSchema.safeParse(reply?.value);
      if (!reply || !data) throw malformed(this.#endpoint(url), "it is not a list of comments");
      issue.comments.push(...data);
      next = nextPage(reply.headers);
    }
    return { issue, hasMoreComments: next !== undefined };
  }

  #issueOf(value: unknown, url: string): Issue {
    let issue: Issue;
    try {
      issue = toIssue(value, "an issue");
    } catch (error) {
      throw malformed(this.#endpoint(url), messageOf(error).replace(/\.$/, ""));
    }
    const host = hostOfUrl(issue.url) ?? PUBLIC_HOST;
    if (this.repository.host !== PUBLIC_HOST || host === PUBLIC_HOST) return issue;
    const message = `${describeEndpoint(this.#endpoint(url))} has the issues of ${host}, and not those of ${PUBLIC_HOST}.`;
    throw new RemoteError("misconfigured", message, PUBLIC_HINT);
  }

  #endpoint(url: string): Endpoint {
    const token = readEnv("GH_TOKEN", "GITHUB_TOKEN");
    const key = "Set GH_TOKEN to a token that may read the repository's issues, as `gh auth token` gives.";
    const hints = {
      key,
      address: `Check that ${this.repository.name} is right. For a private repository, set GH_TOKEN.`,
    };
    return {
      name: "GitHub",
      url: new URL(url, this.#base),
      key: token ? { value: token } : undefined,
      hints,
    };
  }

  #get(url: string, etag?: string): Promise<{ value: unknown; headers: ReplyHeaders } | undefined> {
    const endpoint = this.#endpoint(url);
    // The token may be sent only to the API's own host.
    if (endpoint.url.origin !== new URL(this.#base).origin)
      throw malformed(this.#endpoint(this.#base), "its next page is on another host");
    const headers = { ...HEADERS, ...(etag && { "if-none-match": etag }) };
    const request = { headers, firstByteMs: TIMEOUT_MS, stallMs: TIMEOUT_MS, signal: this.signal };
    return withRetries(RETRIES, this.signal, () =>
      send(endpoint, request, async (reply) => {
        if (reply.status === 304 && etag) return undefined;
        if (reply.status === 403 || reply.status === 429) throw await rateLimitOrDenial(endpoint, reply);
        if (reply.status === 410)
          throw new RemoteError(
            "missing",
            `${describeEndpoint(endpoint)} says that it was deleted, or that issues are turned off.`,
            endpoint.hints.address,
          );
        return { value: await readJson(endpoint, reply), headers: reply.headers };
      }),
    );
  }
}

function nextPage({ link = "" }: ReplyHeaders): string | undefined {
  return /<([^<>]+)>;\s*rel="next"/.exec(link)?.[1];
}

/** Classifies a 403 or 429. GitHub uses 403 both for rate limits and for missing permissions. */
async function rateLimitOrDenial(endpoint: Endpoint, reply: Reply): Promise<RemoteError> {
  const { status, headers } = reply;
  const body = await readText(reply, MAX_ERROR_BYTES);
  const { text, retryAfterMs: requestedWaitMs } = readErrorBody(headers, body);
  const isSpent = headers["x-ratelimit-remaining"] === "0";
  if (status === 403 && !isSpent && requestedWaitMs === undefined && !/rate limit/i.test(text))
    return statusFailure(endpoint, reply, body);
  const untilReset =
    Number(headers["x-ratelimit-reset"]) * 1000 - (Date.parse(headers.date ?? "") || Date.now());
  const retryAfterMs =
    requestedWaitMs ??
    (isSpent && !Number.isNaN(untilReset) ? Math.max(0, untilReset) + 1000 : MIN_THROTTLE_MS);
  const more = endpoint.key ? "" : " With GH_TOKEN set, it allows many more.";
  return new RemoteError(
    "throttled",
    `${describeEndpoint(endpoint)} is limiting requests.${more}`,
    "Try again later.",
    { status, retryAfterMs },
  );
}
