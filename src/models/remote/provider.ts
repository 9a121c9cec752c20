import { type Endpoint, isLoopback, readEnv } from "../../remote/endpoint.js";
import { ModelError } from "../model.js";

export type Role = "query" | "document";

export interface BatchSize {
  count: number;
  tokens: number;
}

/**
 * What differs between embedding APIs. Tokens are counted with o200k, not the model's tokenizer, so the limits leave a
 * margin.
 */
export interface Provider {
  endpoint: Endpoint;
  batch: BatchSize;
  /** A longer text is embedded in pieces, since some servers would silently drop its end. */
  textTokens: number;
  dimensions: number | undefined;
  request(texts: readonly string[], role: Role): unknown;
  /** Returns the reply's vectors in the order of the texts. Throws if the reply is malformed. */
  vectors(reply: unknown, count: number): number[][];
}

export interface Vendor {
  origin: string;
  keyVariables: [string, ...string[]];
  keyHeader?: string;
}

const OWN_KEY = "REPOBRIEF_EMBEDDER_KEY";

/** A vendor's key variable is shared with other programs, so its key is sent only to that vendor or to loopback. */
export function embedderEndpoint(url: URL, { origin, keyVariables, keyHeader }: Vendor): Endpoint {
  const isVendor = url.origin === origin;
  const source = [OWN_KEY, ...(isVendor || isLoopback(url) ? keyVariables : [])].find((name) =>
    readEnv(name),
  );
  const value = source && readEnv(source);
  if (isVendor && !value)
    throw new ModelError(`The embedder at ${origin} needs a key.`, `Set ${keyVariables[0]} or ${OWN_KEY}.`);
  return {
    name: "The embedder",
    url,
    key: value ? { value, header: keyHeader } : undefined,
    hints: {
      key: source ? `Check the key in ${source}.` : `Set ${OWN_KEY} to the server's key.`,
      address: "Check the embedder's URL, model and dimensions, and that its server is running.",
    },
  };
}
