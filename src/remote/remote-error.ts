export type Trouble =
  /** No connection could be made. */
  | "unreachable"
  /** No answer came in time. */
  | "silent"
  /** The connection ended before the reply did. */
  | "broken"
  | "malformed"
  | "throttled"
  | "server"
  /** The server will not take what the request holds. */
  | "rejected"
  | "denied"
  | "missing"
  /** A quota that waiting a little will not refill. */
  | "exhausted"
  | "misconfigured";

const TRANSIENT: readonly Trouble[] = ["unreachable", "silent", "broken", "malformed", "throttled", "server"];

/**
 * A request that failed. Its message and hint hold no secret, and it keeps no `cause`, which might.
 * Each feature turns it into an error with its own code.
 */
export class RemoteError extends Error {
  override readonly name = "RemoteError";

  constructor(
    readonly trouble: Trouble,
    message: string,
    readonly hint: string,
    readonly reply: { status?: number; retryAfterMs?: number } = {},
  ) {
    super(message);
  }

  get isTransient(): boolean {
    return TRANSIENT.includes(this.trouble);
  }
}

export function isTrouble(error: unknown, ...troubles: Trouble[]): error is RemoteError {
  return error instanceof RemoteError && troubles.includes(error.trouble);
}
