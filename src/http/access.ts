import { createHash, timingSafeEqual } from "node:crypto";
import { RepobriefError } from "../core/errors.js";

export interface AccessOptions {
  /** Returns a truthy value to admit the request. A returned `Response` refuses it, and is sent to the caller. */
  authenticate(request: Request): unknown;
  /** The names that the `Host` header may have, without ports. By default any name is accepted. */
  allowedHosts?: readonly string[];
  /** The other origins whose pages may call, such as `https://ide.example`. Same-origin pages always may. */
  allowedOrigins?: readonly string[];
}

/** Returns an `authenticate` function that requires `Authorization: Bearer TOKEN`. */
export function bearerToken(token: string): (request: Request) => boolean {
  if (!/^[!-~]+$/.test(token)) {
    const message = "The token is empty, or has characters that a header cannot carry.";
    throw new RepobriefError("invalid_settings", message, "Use printable ASCII without spaces.");
  }
  // Digests have a fixed length, so the time of the comparison does not reveal the token's length.
  const digestOf = (text: string): Buffer => createHash("sha256").update(text).digest();
  const expected = digestOf(token);
  return ({ headers }) =>
    timingSafeEqual(
      digestOf(/^Bearer +(\S+)$/i.exec(headers.get("authorization") ?? "")?.[1] ?? ""),
      expected,
    );
}

/** Refuses DNS rebinding and cross-site requests. Returns the origin that needs CORS headers, if any. */
export function checkSite(
  { headers, url }: Request,
  { allowedHosts, allowedOrigins }: AccessOptions,
): string | undefined {
  const host = (headers.get("host") ?? new URL(url).host).toLowerCase();
  if (allowedHosts && !allowedHosts.some((name) => name.toLowerCase() === host.replace(/:\d+$/, ""))) {
    const hint = "Use the server's own address, or add this name with --allow-host or `allowedHosts`.";
    throw new RepobriefError("host_not_allowed", `The server does not answer to the name ${host}.`, hint);
  }
  const origin = headers.get("origin");
  if (origin === null || origin.toLowerCase().replace(/^https?:\/\//, "") === host) return undefined;
  if (allowedOrigins?.includes(origin)) return origin;
  const hint = "If you trust that site, add it with --allow-origin or `allowedOrigins`.";
  throw new RepobriefError("origin_not_allowed", `Pages of ${origin} may not call this server.`, hint);
}

export function unauthorized(): RepobriefError {
  const hint = "For `repobrief serve`, send the token that it printed, as `Authorization: Bearer TOKEN`.";
  return new RepobriefError("unauthorized", "The request has no valid credentials.", hint);
}
