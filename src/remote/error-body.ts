import * as z from "zod";

export type ReplyHeaders = Readonly<Record<string, string | undefined>>;

/** What a server's error reply says. */
export interface ErrorBody {
  /** The server's own message, which may hold secrets. */
  text: string;
  retryAfterMs: number | undefined;
  isQuotaSpent: boolean;
  isKeyInvalid: boolean;
}

const optionalText = z.string().optional().catch(undefined);
const violations = z.array(z.object({ quotaId: optionalText })).catch([]);
const googleDetail = z.object({
  "@type": optionalText,
  retryDelay: optionalText,
  reason: optionalText,
  violations,
});
const fields = z.object({
  message: optionalText,
  detail: optionalText,
  reason: optionalText,
  code: optionalText,
  type: optionalText,
  details: z.array(googleDetail).catch([]),
});
const errorBody = z.union([
  z.object({ error: fields }).transform(({ error }) => error),
  z.object({ error: z.string() }).transform(({ error }) => fields.parse({ message: error })),
  fields,
]);

/** Reads the error shapes of OpenAI, Google, Ollama, OpenSearch and the common web frameworks. */
export function readErrorBody(headers: ReplyHeaders, body: string): ErrorBody {
  const error = errorBody.safeParse(parseJson(body)).data;
  const details = error?.details ?? [];
  const delay = details.find((detail) => detail["@type"]?.endsWith("google.rpc.RetryInfo"))?.retryDelay;
  return {
    text: error?.message ?? error?.detail ?? error?.reason ?? (body.trimStart().startsWith("<") ? "" : body),
    retryAfterMs:
      toMilliseconds(headers["retry-after-ms"], 1) ??
      toMilliseconds(headers["retry-after"], 1000) ??
      timeUntil(headers["retry-after"], headers.date) ??
      toMilliseconds(delay?.replace(/s$/, ""), 1000),
    isQuotaSpent:
      [error?.code, error?.type].includes("insufficient_quota") ||
      details.some((detail) => detail.violations.some(({ quotaId }) => quotaId?.includes("PerDay"))),
    isKeyInvalid: details.some(({ reason }) => reason === "API_KEY_INVALID"),
  };
}

/** Returns undefined if the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function toMilliseconds(text: string | undefined, unitMs: number): number | undefined {
  return text && /^\d+(\.\d+)?$/.test(text) ? Math.round(Number(text) * unitMs) : undefined;
}

/** Uses the server's clock if the reply has a date, since the local clock may differ. */
function timeUntil(date: string | undefined, now = ""): number | undefined {
  const then = date && /[a-z]/i.test(date) ? Date.parse(date) : Number.NaN;
  return Number.isNaN(then) ? undefined : Math.max(0, then - (Date.parse(now) || Date.now()));
}
