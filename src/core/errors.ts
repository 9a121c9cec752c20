import { type Remedy, withAdvice } from "./notice.js";

export type ErrorCode =
  | "invalid_request"
  | "invalid_settings"
  | "workspace_not_found"
  | "workspace_not_allowed"
  | "workspace_too_large"
  | "workspace_unstable"
  | "path_not_found"
  | "path_excluded"
  | "path_outside_workspace"
  | "symbol_not_found"
  | "selection_not_found"
  | "unknown_revision"
  | "git_failed"
  | "budget_too_small"
  | "search_failed"
  | "model_failed"
  | "tracker_failed"
  | "team_failed"
  | "team_unreachable"
  | "repository_not_found"
  | "push_conflict"
  | "secrets_found"
  | "storage_failed"
  | "broken_install"
  | "output_failed"
  | "service_closed"
  | "listen_failed"
  | "unauthorized"
  | "host_not_allowed"
  | "origin_not_allowed"
  | "route_not_found"
  | "method_not_allowed"
  | "unsupported_media_type"
  | "request_too_large"
  | "too_busy";

/** A failure the user can act on: `message` names the cause and `hint` the next step. */
export class RepobriefError extends Error {
  override readonly name = "RepobriefError";
  readonly hint: string;
  readonly remedy: Remedy | undefined;

  constructor(
    readonly code: ErrorCode,
    message: string,
    /** The part of the hint that holds in every front end. The remedy's advice follows it. */
    readonly generalHint: string,
    options?: ErrorOptions & { remedy?: Remedy },
  ) {
    super(message, options);
    this.remedy = options?.remedy;
    this.hint = withAdvice(generalHint, this.remedy?.advice);
  }
}

/** The `code` that Node and SQLite put on their errors. */
export function codeOf(error: unknown): string | undefined {
  const code = typeof error === "object" && error !== null && "code" in error ? error.code : undefined;
  return typeof code === "string" ? code : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isMissingFile(error: unknown): boolean {
  const code = codeOf(error);
  return code === "ENOENT" || code === "ENOTDIR";
}

/** Returns undefined if a system call fails, for example on a file that is missing or cannot be read. */
export function unlessSystemError<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    return undefined;
  }
}
