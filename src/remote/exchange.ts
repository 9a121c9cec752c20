import { borrowConnection } from "./connections.js";
import type { Endpoint } from "./endpoint.js";
import type { ReplyHeaders } from "./error-body.js";
import { networkFailure } from "./failures.js";
import { proxyFor } from "./proxy.js";

export interface Outgoing {
  url: URL;
  headers: Record<string, string>;
  method: "GET" | "POST" | "PUT";
  body: string | undefined;
  stallMs: number;
  signal: AbortSignal;
}

export interface Incoming {
  status: number;
  headers: ReplyHeaders;
  body: AsyncIterable<Buffer>;
}

/** Sends one request and passes its reply to `read`. Any part of the body that `read` leaves is discarded. */
export async function exchange<T>(
  endpoint: Endpoint,
  { url, method, headers, body, stallMs, signal }: Outgoing,
  read: (reply: Incoming) => Promise<T>,
): Promise<T> {
  const proxy = proxyFor(url);
  const connection = await borrowConnection(
    url,
    proxy,
    url.origin === endpoint.url.origin ? endpoint.tls : undefined,
  );
  const fail = (error: unknown): never => {
    signal.throwIfAborted();
    throw networkFailure(endpoint, error, proxy);
  };
  let isRead = false;
  let destroyed: Promise<void> | undefined;
  const destroy = (): void => {
    destroyed ??= connection.destroy();
  };
  async function* chunksOf(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    try {
      yield* stream;
      isRead = true;
    } catch (error) {
      fail(error);
    }
  }

  signal.addEventListener("abort", destroy);
  try {
    signal.throwIfAborted();
    const target = { origin: url.origin, path: url.pathname + url.search };
    const reply = await connection.dispatcher
      .request({ ...target, method, headers, body, headersTimeout: 0, bodyTimeout: stallMs })
      .catch(fail);
    // A reader sees the error in `chunksOf`. Without this listener, discarding the body would crash the process.
    reply.body.on("error", destroy);
    const joined = Object.entries(reply.headers).map(([name, value]) => [name, [value].flat().join(", ")]);
    const incoming = { status: reply.statusCode, headers: Object.fromEntries(joined) };
    return await read({ ...incoming, body: chunksOf(reply.body) });
  } finally {
    signal.removeEventListener("abort", destroy);
    if (!isRead) destroy();
    if (destroyed) await destroyed;
    else connection.release();
  }
}
