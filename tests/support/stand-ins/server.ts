import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { PROBE_TEXT } from "../../../src/models/remote/remote-embedder.js";

export interface Received {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  /** Parsed from JSON. */
  body: ReturnType<typeof JSON.parse>;
  /** The texts that it asks to embed or to rank. */
  texts: string[];
  /** Counts from 1. */
  number: number;
  /** Once it has been answered. */
  status?: number;
}

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  /** Anything but text or bytes is sent as JSON. */
  body?: ReturnType<typeof JSON.parse>;
  /** Sends half of the body, and then drops the connection or falls silent. */
  halfway?: "drop" | "hang";
}

/** A bare status comes with `retry-after-ms: 0`, so that no test waits. Undefined is no fault. */
export type Fault = Answer | number | "drop" | "hang" | undefined;
export type Script = (request: Received, proper: Answer) => Fault | Promise<Fault>;

/** A loopback server that answers by `serve` unless a fault is scripted. It closes when the test ends. */
export async function standIn(
  serve: (request: Received) => Answer,
  textsOf: (body: Received["body"]) => string[] = () => [],
) {
  const [received, probes] = [[] as Received[], [] as Received[]];
  const queue: (Fault | Script)[] = [];
  let standing: Fault | Script;
  const server = createServer(async (incoming, response) => {
    const raw = await text(incoming).catch(() => undefined);
    if (raw === undefined) return response.destroy();
    const body = raw ? JSON.parse(raw) : undefined;
    const { method = "", url: path = "", headers } = incoming;
    const texts = textsOf(body);
    const log = texts.length === 1 && texts[0].endsWith(PROBE_TEXT) ? probes : received;
    const request: Received = {
      method,
      path,
      headers,
      body,
      texts,
      number: log.length + 1,
    };
    log.push(request);
    const proper = serve(request);
    const script = queue.length === 0 ? standing : log === received ? queue.shift() : undefined;
    const fault = typeof script === "function" ? await script(request, proper) : script;
    if (fault === "hang") return;
    if (fault === "drop") return response.destroy();
    const answer = typeof fault === "number" ? failure(fault, "A scripted fault.") : (fault ?? proper);
    request.status = answer.status ?? 200;
    write(response, answer);
  });
  const close = async () => {
    if (!server.listening) return;
    server.close().closeAllConnections();
    await once(server, "close");
  };
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(close);
  return {
    server,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** All requests but the probes. */
    received,
    /** The requests for the fixed text by which an embedder's model is known. */
    probes,
    /** Every text that was sent, however it was answered. */
    texts: () => received.flatMap((request) => request.texts),
    /** One for each of the next requests. Probes are answered properly meanwhile. */
    next: (...faults: (Fault | Script)[]) => void queue.push(...faults),
    /** For every request from now on. Without an argument, the server is well again. */
    always(fault?: Fault | Script) {
      standing = fault;
    },
    close,
  };
}

export function failure(status: number, message: string, more = {}): Answer {
  return { status, headers: { "retry-after-ms": "0" }, body: { error: { message, ...more } } };
}

function write(response: ServerResponse, { status = 200, headers, body = "", halfway }: Answer) {
  const isJson = typeof body !== "string" && !(body instanceof Uint8Array);
  const bytes = Buffer.from(isJson ? JSON.stringify(body) : body);
  response.writeHead(status, {
    "content-type": isJson ? "application/json" : "application/octet-stream",
    ...(headers?.["transfer-encoding"] ? {} : { "content-length": bytes.length }),
    ...headers,
  });
  if (!halfway) response.end(bytes);
  else response.write(bytes.subarray(0, bytes.length >> 1), () => halfway === "drop" && response.destroy());
}
