import { codeOf, messageOf } from "../core/errors.js";
import { describeEndpoint, type Endpoint, safeToQuote } from "./endpoint.js";
import { type ErrorBody, type ReplyHeaders, readErrorBody } from "./error-body.js";
import { type FailureKind, RemoteError } from "./remote-error.js";

const TRY_LATER = "Try again later.";

export function malformed(endpoint: Endpoint, cause: string, hint = endpoint.hints.address): RemoteError {
  return new RemoteError(
    "malformed",
    `${describeEndpoint(endpoint)} sent a reply that cannot be used: ${cause}.`,
    hint,
  );
}

export function statusFailure(
  endpoint: Endpoint,
  { status, headers }: { status: number; headers: ReplyHeaders },
  body: string,
): RemoteError {
  const errorBody = readErrorBody(headers, body);
  const [kind, cause, hint] = diagnose(status, errorBody, endpoint);
  // The reply to a wrong key may quote part of the key, which redaction would not find.
  const detail = status === 401 ? "" : safeToQuote(errorBody.text, endpoint);
  const message = `${describeEndpoint(endpoint)} ${cause} (HTTP ${status}${detail && `: ${detail}`}).`;
  return new RemoteError(kind, message, hint, { status, retryAfterMs: errorBody.retryAfterMs });
}

function diagnose(status: number, errorBody: ErrorBody, { hints }: Endpoint): [FailureKind, string, string] {
  if (errorBody.isQuotaSpent || status === 402)
    return ["exhausted", "says that the quota is used up", "Raise the quota, or try again when it renews."];
  // Google answers a wrong key with 400.
  if (status === 401 || status === 403 || errorBody.isKeyInvalid)
    return ["denied", "denied access", hints.key];
  if (status === 404) return ["missing", "does not have what was asked for", hints.address];
  if (status === 429 && exceedsQuota(errorBody.text))
    return ["rejected", "rejected the request", hints.address];
  if (status === 429) return ["throttled", "is limiting requests", TRY_LATER];
  // llama.cpp answers an input above its batch size with 500.
  if ([400, 413, 422].includes(status) || (status === 500 && /too large to process/i.test(errorBody.text)))
    return ["rejected", "rejected the request", hints.address];
  if (status === 408 || (status >= 500 && status !== 501)) return ["server", "failed", TRY_LATER];
  return ["misconfigured", "did not serve the request", hints.address];
}

/**
 * Whether one request alone exceeds the quota for a minute. OpenAI has also used the words "request too large" for a
 * quota that is merely spent, so the numbers are compared too.
 */
function exceedsQuota(text: string): boolean {
  const [, limit, requested] = /Limit:? (\d+),.*Requested:? (\d+)/.exec(text) ?? [];
  return /request too large/i.test(text) && !(Number(requested) <= Number(limit));
}

/** Classifies an error from undici or its socket. */
export function networkFailure(endpoint: Endpoint, error: unknown, proxy: URL | undefined): RemoteError {
  const code = codeOf(error) ?? "";
  const detail = safeToQuote(messageOf(error) || code, endpoint);
  const route = proxy ? ` through the proxy ${proxy.origin}` : "";
  const failure = (kind: FailureKind, cause: string, hint: string): RemoteError =>
    new RemoteError(kind, `${describeEndpoint(endpoint)} ${cause}${route} (${detail}).`, hint);
  const networkHint = proxy
    ? "Check the proxy that HTTPS_PROXY or HTTP_PROXY names, or list the host in NO_PROXY."
    : `Check the network. ${endpoint.hints.address}`;

  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)) {
    const hint =
      endpoint.hints.issuer ??
      "If you trust its issuer, name the issuer's certificate in NODE_EXTRA_CA_CERTS.";
    return failure("misconfigured", "showed a certificate that is not trusted", hint);
  }
  if (proxy && /\(40[37]\)/.test(detail)) return failure("misconfigured", "may not be reached", networkHint);
  if (code === "UND_ERR_INVALID_ARG") return failure("misconfigured", "cannot be asked", endpoint.hints.key);
  if (/^(ETIMEDOUT|UND_ERR_(CONNECT|HEADERS)_TIMEOUT)$/.test(code))
    return failure("silent", "did not answer", networkHint);
  if (code === "UND_ERR_BODY_TIMEOUT") return failure("broken", "stalled in its reply", TRY_LATER);
  if (/^(ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH_MISMATCH)$/.test(code))
    return failure("broken", "broke off the connection", TRY_LATER);
  return failure("unreachable", "cannot be reached", networkHint);
}
