import { type ErrorCode, RepobriefError } from "../core/errors.js";

/** The error that a client receives, without a stack trace. */
export interface Failure {
  status: number;
  code: ErrorCode | "internal_error";
  message: string;
  hint: string;
}

const STATUS_OF: Record<ErrorCode, number> = {
  invalid_request: 400,
  budget_too_small: 400,
  unauthorized: 401,
  host_not_allowed: 403,
  origin_not_allowed: 403,
  workspace_not_allowed: 403,
  path_outside_workspace: 403,
  path_excluded: 403,
  route_not_found: 404,
  workspace_not_found: 404,
  path_not_found: 404,
  symbol_not_found: 404,
  selection_not_found: 404,
  repository_not_found: 404,
  unknown_revision: 404,
  method_not_allowed: 405,
  workspace_unstable: 409,
  push_conflict: 409,
  request_too_large: 413,
  unsupported_media_type: 415,
  invalid_settings: 422,
  search_failed: 422,
  workspace_too_large: 422,
  secrets_found: 422,
  too_busy: 429,
  git_failed: 500,
  storage_failed: 500,
  broken_install: 500,
  output_failed: 500,
  listen_failed: 500,
  model_failed: 502,
  tracker_failed: 502,
  team_failed: 502,
  team_unreachable: 503,
  service_closed: 503,
};

/** Maps a thrown error to an HTTP status. The details of an unexpected error are hidden from the client. */
export function failureOf(error: unknown): Failure {
  if (error instanceof RepobriefError)
    return { status: STATUS_OF[error.code], code: error.code, message: error.message, hint: error.hint };
  const hint = "This is a bug in repobrief or in its host. The server's log has the cause.";
  return { status: 500, code: "internal_error", message: "The request failed unexpectedly.", hint };
}
