/** An issue as GitHub's API or `gh --json` gives it. Other fields are ignored. */
export interface GitHubIssue {
  number?: number;
  title: string;
  body?: string | null;
  state?: string;
  labels?: readonly (string | { name?: string })[];
  html_url?: string;
  url?: string;
  updated_at?: string;
  updatedAt?: string;
  /** The API gives only the number of comments. */
  comments?:
    | number
    | readonly {
        body?: string | null;
        author?: { login?: string } | null;
        user?: { login?: string } | null;
      }[];
}

export interface Issue {
  /** The number is 0 for an issue that is not in a tracker. */
  number: number;
  title: string;
  body: string;
  /** `open` or `closed`, where it is known. */
  state?: string;
  labels: string[];
  url?: string;
  /** ISO 8601. */
  updatedAt?: string;
  comments: { author?: string; body: string }[];
}

export interface RelatedIssue extends Omit<Issue, "body" | "comments"> {
  /** The share of the query's distinctive terms that the issue contains, from 0 to 1. */
  score: number;
}

/** Where a workspace's issues are synced from, and the progress of the sync. */
export interface IssueSource {
  /** `owner/name`. */
  repository: string;
  /** The API address at which the user enabled syncing. */
  api: string;
  /** The time of the newest update that a completed sync has seen. */
  since?: string;
  /** The ETag of the first page for this value of `since`. */
  etag?: string;
  /**
   * Set while a sync is unfinished. It holds the next page and the value of `since` once the sync completes.
   */
  pending?: { next: string; since?: string; startedAt: number };
  syncedAt?: number;
  /** After a failure, background syncing waits until this time. */
  notBefore?: number;
}
