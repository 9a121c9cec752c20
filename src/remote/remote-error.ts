export type FailureKind =
  /** No connection could be made. */
  | "unreachable"
  /** No answer came in time. */
  | "silent"
  /** The connection ended before the reply did. */
  | "broken"
  | "malformed"
  | "throttled"
  | "server"
  /** The server refuses the request's content. */
  | "rejected"
  | "denied"
  | "missing"
  /** A quota is used up, and a short wait will not renew it. */
  | "exhausted"
  | "misconfigured";

const TRANSIENT: readonly FailureKind[] = [
  "unreachable",
  "silent",
  "broken",
  "malformed",
  "throttled",
  "server",
];

/**
 * A failed request. Its message and hint hold no secret, and it has no `cause`, which might. Each feature converts it
 * to a `RepobriefError` with that feature's code.
 */
export class RemoteError extends Error {
  override readonly name = "RemoteError";

  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly hint: string,
    readonly reply: { status?: number; retryAfterMs?: number } = {},
  ) {
    super(message);
  }

  get isTransient(): boolean {
    return TRANSIENT.includes(this.kind);
  }
}

export function isRemoteFailure(error: unknown, ...kinds: FailureKind[]): error is RemoteError {
  return error instanceof RemoteError && kinds.includes(error.kind);
}
