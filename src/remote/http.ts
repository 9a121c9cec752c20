import { credentialHeaders, describeEndpoint, type Endpoint } from "./endpoint.js";
import { parseJson, type ReplyHeaders } from "./error-body.js";
import { exchange, type Incoming } from "./exchange.js";
import { malformed, statusFailure } from "./failures.js";
import { RemoteError } from "./remote-error.js";
import { withDeadline } from "./waiting.js";

const REDIRECTS = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 5;
export const MAX_JSON_BYTES = 64 * 2 ** 20;
export const MAX_ERROR_BYTES = 64 * 2 ** 10;

export interface Request {
  /** These headers must hold no secret, since they follow a redirect to any host. */
  headers?: Record<string, string>;
  /** A request without a body is a GET. */
  body?: string;
  /** The method of a request with a body. The default is POST. */
  method?: "POST" | "PUT";
  /** The deadline for the final reply's headers, including the time to connect and to follow redirects. */
  firstByteMs: number;
  /** The longest pause that is allowed within the body. */
  stallMs: number;
  signal: AbortSignal | undefined;
}

export interface Reply extends Incoming {
  /** The headers of the redirects that led here, in order. */
  redirects: ReplyHeaders[];
}

/** Sends a request, follows redirects, and passes the final reply to `read` whatever its status. It does not retry. */
export function send<T>(
  endpoint: Endpoint,
  request: Request,
  read: (reply: Reply) => Promise<T>,
): Promise<T> {
  return withDeadline(endpoint, request.firstByteMs, request.signal, async (signal, cancelDeadline) => {
    const redirects: ReplyHeaders[] = [];
    let { url } = endpoint;
    let { body } = request;
    let secrets = credentialHeaders(endpoint);
    while (redirects.length <= MAX_REDIRECTS) {
      const headers = {
        "user-agent": "repobrief",
        "accept-encoding": "identity",
        ...request.headers,
        ...secrets,
      };
      const method = body === undefined ? "GET" : (request.method ?? "POST");
      const outgoing = { url, method, headers, body, stallMs: request.stallMs, signal } as const;
      const outcome = await exchange(endpoint, outgoing, async (reply) => {
        if (REDIRECTS.includes(reply.status)) return { redirect: reply };
        cancelDeadline();
        return { value: await read({ ...reply, redirects }) };
      });
      if (!outcome.redirect) return outcome.value;
      redirects.push(outcome.redirect.headers);
      url = redirectTarget(endpoint, url, outcome.redirect.headers.location);
      if (url.origin !== endpoint.url.origin) secrets = {};
      if (outcome.redirect.status === 303) body = undefined;
      // A body holds the user's code, which may go only to the host that the user configured.
      if (body !== undefined && url.host !== endpoint.url.host)
        throw badRedirect(endpoint, `to ${url.origin}, where nothing is sent unless your settings name it`);
    }
    throw badRedirect(endpoint, "too many times");
  });
}

function redirectTarget(endpoint: Endpoint, from: URL, location: string | undefined): URL {
  const to = location && URL.canParse(location, from.href) ? new URL(location, from) : undefined;
  if (!to) throw badRedirect(endpoint, "to no valid address");
  if (to.protocol !== "https:" && to.protocol !== from.protocol)
    throw badRedirect(endpoint, "to an address that is not https");
  return to;
}

function badRedirect(endpoint: Endpoint, how: string): RemoteError {
  return new RemoteError(
    "misconfigured",
    `${describeEndpoint(endpoint)} redirects ${how}.`,
    endpoint.hints.address,
  );
}

/** Throws a `RemoteError` unless the status is 200. */
export async function expectOk(endpoint: Endpoint, reply: Reply): Promise<void> {
  if (reply.status !== 200) throw statusFailure(endpoint, reply, await readText(reply, MAX_ERROR_BYTES));
}

export async function readJson(endpoint: Endpoint, reply: Reply): Promise<unknown> {
  await expectOk(endpoint, reply);
  const value = parseJson(await readText(reply, MAX_JSON_BYTES));
  if (value === undefined) throw malformed(endpoint, "it is not JSON");
  return value;
}

/** Posts JSON and parses the reply. `timeoutMs` limits the whole call. */
export function postJson(
  endpoint: Endpoint,
  value: unknown,
  timeoutMs: number,
  outer: AbortSignal | undefined,
): Promise<unknown> {
  const headers = { "content-type": "application/json", accept: "application/json" };
  const request = { headers, body: JSON.stringify(value), firstByteMs: timeoutMs, stallMs: timeoutMs };
  return withDeadline(endpoint, timeoutMs, outer, (signal) =>
    send(endpoint, { ...request, signal }, (reply) => readJson(endpoint, reply)),
  );
}

/** Reads the body as text, and stops once it has more than `limit` bytes. */
export async function readText({ body }: Reply, limit: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit) break;
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
