import { RepobriefError } from "../core/errors.js";
import { formatNumber } from "../text/wording.js";

export interface Limits {
  bodyBytes: number;
  /** The most characters in a URL, including its query string. */
  urlLength: number;
  /** The most characters in a task, a search query or a pattern. */
  queryLength: number;
  /** The most calls in one tRPC batch. */
  batchSize: number;
  /** The most calls that may run at the same time. */
  concurrentCalls: number;
  eventStreams: number;
}

export const DEFAULT_LIMITS: Limits = {
  bodyBytes: 4 * 1024 * 1024,
  urlLength: 32 * 1024,
  queryLength: 100_000,
  batchSize: 20,
  concurrentCalls: 32,
  eventStreams: 64,
};

export function tooLarge(what: string, limit: number, unit: string, hint: string): RepobriefError {
  return new RepobriefError(
    "request_too_large",
    `${what} has more than ${formatNumber(limit)} ${unit}.`,
    hint,
  );
}

/** Reads a request's body, and stops at the limit whatever length the request declared. */
export async function readBody(request: Request, maxBytes: number): Promise<Buffer<ArrayBuffer>> {
  const bodyTooLarge = (): Error => tooLarge("The body", maxBytes, "bytes", "Send less in one request.");
  if (Number(request.headers.get("content-length")) > maxBytes) throw bodyTooLarge();
  if (request.bodyUsed)
    throw new Error("The body has been read already. Mount the handler before any body parser.");
  const [reader, chunks] = [request.body?.getReader(), [] as Uint8Array[]];
  let bytes = 0;
  for (let next = await reader?.read(); next && !next.done; next = await reader?.read()) {
    bytes += next.value.length;
    if (bytes > maxBytes) throw bodyTooLarge();
    chunks.push(next.value);
  }
  return Buffer.concat(chunks);
}

/** Admission control. A call that is too large, or over the concurrency limit, is refused at once and never queued. */
export class RequestLimiter {
  activeCalls = 0;

  constructor(readonly limits: Limits) {}

  async admit<T>(input: object, work: () => Promise<T>): Promise<T> {
    const { queryLength, concurrentCalls } = this.limits;
    for (const [name, value] of Object.entries(input)) {
      if (/^(task|query|pattern)$/.test(name) && typeof value === "string" && value.length > queryLength)
        throw tooLarge(`The ${name}`, queryLength, "characters", "Shorten it to the part that matters.");
    }
    if (this.activeCalls >= concurrentCalls) {
      const message = `The server is at its limit of ${formatNumber(concurrentCalls)} calls at a time.`;
      throw new RepobriefError("too_busy", message, "Try again in a second.");
    }
    this.activeCalls++;
    try {
      return await work();
    } finally {
      this.activeCalls--;
    }
  }
}
