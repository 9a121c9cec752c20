import { RepobriefError } from "../core/errors.js";
import { formatNumber } from "../text/wording.js";

export interface Limits {
  bodyBytes: number;
  /** Of a URL, with its query string. */
  urlLength: number;
  /** Of a task, a search's query or a pattern. */
  queryLength: number;
  /** The calls in one tRPC batch. */
  batchSize: number;
  /** The calls at work at one time. */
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

/** Stops reading at the limit, whatever length the request has declared. */
export async function readBody(request: Request, maxBytes: number): Promise<Buffer> {
  const refusal = (): Error => tooLarge("The body", maxBytes, "bytes", "Send less in one request.");
  if (Number(request.headers.get("content-length")) > maxBytes) throw refusal();
  if (request.bodyUsed)
    throw new Error("The body has been read already. Mount the handler before any body parser.");
  const [reader, chunks] = [request.body?.getReader(), [] as Uint8Array[]];
  let bytes = 0;
  for (let next = await reader?.read(); next && !next.done; next = await reader?.read()) {
    bytes += next.value.length;
    if (bytes > maxBytes) throw refusal();
    chunks.push(next.value);
  }
  return Buffer.concat(chunks);
}

/** Admission control: a call that is too large, or over the limit of concurrent calls, is refused at once and never queued. */
export class RequestLimiter {
  atWork = 0;

  constructor(readonly limits: Limits) {}

  async admit<T>(input: object, work: () => Promise<T>): Promise<T> {
    const { queryLength, concurrentCalls } = this.limits;
    for (const [name, value] of Object.entries(input)) {
      if (/^(task|query|pattern)$/.test(name) && typeof value === "string" && value.length > queryLength)
        throw tooLarge(`The ${name}`, queryLength, "characters", "Keep the part that tells most.");
    }
    if (this.atWork >= concurrentCalls) {
      const message = `The server is at its limit of ${formatNumber(concurrentCalls)} calls at a time.`;
      throw new RepobriefError("too_busy", message, "Try again in a second.");
    }
    this.atWork++;
    try {
      return await work();
    } finally {
      this.atWork--;
    }
  }
}
