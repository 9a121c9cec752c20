import { codeOf, messageOf } from "../core/errors.js";
import { type Endpoint, quotable, subject } from "./endpoint.js";
import { type ErrorBody, type ReplyHeaders, readErrorBody } from "./error-body.js";
import { RemoteError, type Trouble } from "./remote-error.js";

const LATER = "Try again later.";

export function malformed(endpoint: Endpoint, cause: string, hint = endpoint.hints.address): RemoteError {
  return new RemoteError(
    "malformed",
    `${subject(endpoint)} sent a reply that cannot be used: ${cause}.`,
    hint,
  );
}

export function statusFailure(
  endpoint: Endpoint,
  { status, headers }: { status: number; headers: ReplyHeaders },
  body: string,
): RemoteError {
  const errorBody = readErrorBody(headers, body);
  const [trouble, cause, hint] = diagnose(status, errorBody, endpoint);
  // The reply to a wrong key may quote part of it, which no search for the whole key would find.
  const words = status === 401 ? "" : quotable(errorBody.text, endpoint);
  const message = `${subject(endpoint)} ${cause} (HTTP ${status}${words && `: ${words}`}).`;
  return new RemoteError(trouble, message, hint, { status, retryAfterMs: errorBody.retryAfterMs });
}

function diagnose(status: number, errorBody: ErrorBody, { hints }: Endpoint): [Trouble, string, string] {
  if (errorBody.isQuotaSpent || status === 402)
    return ["exhausted", "says that the quota is used up", "Raise the quota, or try again when it renews."];
  // Google answers a wrong key with 400.
  if (status === 401 || status === 403 || errorBody.isKeyInvalid)
    return ["denied", "denied access", hints.key];
  if (status === 404) return ["missing", "does not have what was asked for", hints.address];
  if (status === 429 && exceedsQuota(errorBody.text))
    return ["rejected", "rejected the request", hints.address];
  if (status === 429) return ["throttled", "is limiting requests", LATER];
  // llama.cpp answers an input above its batch size with 500.
  if ([400, 413, 422].includes(status) || (status === 500 && /too large to process/i.test(errorBody.text)))
    return ["rejected", "rejected the request", hints.address];
  if (status === 408 || (status >= 500 && status !== 501)) return ["server", "failed", LATER];
  return ["misconfigured", "did not serve the request", hints.address];
}

/** Whether one request is more than a whole minute's quota. OpenAI has also used these words for a quota that is only spent. */
function exceedsQuota(text: string): boolean {
  const [, limit, requested] = /Limit:? (\d+),.*Requested:? (\d+)/.exec(text) ?? [];
  return /request too large/i.test(text) && !(Number(requested) <= Number(limit));
}

/** For whatever undici or the socket under it throws. */
export function networkFailure(endpoint: Endpoint, error: unknown, proxy: URL | undefined): RemoteError {
  const code = codeOf(error) ?? "";
  const words = quotable(messageOf(error) || code, endpoint);
  const route = proxy ? ` through the proxy ${proxy.origin}` : "";
  const failure = (trouble: Trouble, cause: string, hint: string): RemoteError =>
    new RemoteError(trouble, `${subject(endpoint)} ${cause}${route} (${words}).`, hint);
  const check = proxy
    ? "Check the proxy that HTTPS_PROXY or HTTP_PROXY names, or list the host in NO_PROXY."
    : `Check the network. ${endpoint.hints.address}`;

  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)) {
    const hint =
      endpoint.hints.issuer ??
      "If you trust its issuer, name the issuer's certificate in NODE_EXTRA_CA_CERTS.";
    return failure("misconfigured", "showed a certificate that is not trusted", hint);
  }
  if (proxy && /\(40[37]\)/.test(words)) return failure("misconfigured", "may not be reached", check);
  if (code === "UND_ERR_INVALID_ARG") return failure("misconfigured", "cannot be asked", endpoint.hints.key);
  if (/^(ETIMEDOUT|UND_ERR_(CONNECT|HEADERS)_TIMEOUT)$/.test(code))
    return failure("silent", "did not answer", check);
  if (code === "UND_ERR_BODY_TIMEOUT") return failure("broken", "stalled in its reply", LATER);
  if (/^(ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH_MISMATCH)$/.test(code))
    return failure("broken", "broke off the connection", LATER);
  return failure("unreachable", "cannot be reached", check);
}
