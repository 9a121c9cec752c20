/** An issue as GitHub's API or `gh --json` gives it. Other fields are passed over. */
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
  /** The API gives only their number. */
  comments?:
    | number
    | readonly {
        body?: string | null;
        author?: { login?: string } | null;
        user?: { login?: string } | null;
      }[];
}

export interface Issue {
  /** 0 for one that is in no tracker. */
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
  /** From 0 to 1: how much of what is telling in the query it has. */
  score: number;
}

/** Where a workspace's issues are synced from, and how far that has come. */
export interface IssueSource {
  /** `owner/name`. */
  repository: string;
  /** The API that it was opted in at. */
  api: string;
  /** The time of the newest update that a whole sync has seen. */
  since?: string;
  /** Of the first page, as it is with this `since`. */
  etag?: string;
  /** Set while a sync is unfinished: its next page, and what `since` will be after it. */
  pending?: { next: string; since?: string; startedAt: number };
  syncedAt?: number;
  /** After a failure, the background waits until then. */
  notBefore?: number;
}
