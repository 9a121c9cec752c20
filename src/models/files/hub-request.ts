import type { Run } from "../../core/run.js";
import { type Endpoint, httpUrl, readEnv } from "../../remote/endpoint.js";
import { type Reply, send } from "../../remote/http.js";
import { type RetryPolicy, withRetries } from "../../remote/retry.js";
import { ModelError } from "../model.js";

/** The deadline is short because a search may be waiting, and the search can go on without the model. */
const FIRST_BYTE_MS = 5_000;
const RETRIES: RetryPolicy = { attempts: 2, firstWaitMs: 300, longestWaitMs: 2_000, patienceMs: 500 };
const DEFAULT_STALL_SECONDS = 30;

export const COMMIT = /^[\da-f]{40}$/;

export interface HubFile {
  model: string;
  revision: string;
  file: string;
}

export interface HubReply extends Reply {
  endpoint: Endpoint;
  /**
   * Returns a header as the hub sent it. For a large file that is in the hub's redirect, not in the storage server's
   * reply.
   */
  hubHeader(header: string): string | undefined;
}

/** Requests a file from the hub. `read` runs again after a transient failure. */
export function requestHubFile<T>(
  wanted: HubFile,
  run: Run,
  read: (reply: HubReply) => Promise<T>,
): Promise<T> {
  if (/^(1|true|yes|on)$/i.test(readEnv("HF_HUB_OFFLINE") ?? "")) {
    const message = `${wanted.file} of the model ${wanted.model} is not downloaded, and HF_HUB_OFFLINE is set.`;
    throw new ModelError(message, "Unset HF_HUB_OFFLINE for one run, or name a folder that holds the model.");
  }
  const endpoint = endpointOf(wanted);
  const seconds = Number(readEnv("HF_HUB_DOWNLOAD_TIMEOUT"));
  const stallMs = Math.ceil(1000 * (seconds > 0 ? Math.min(seconds, 86_400) : DEFAULT_STALL_SECONDS));
  const request = { firstByteMs: Math.min(FIRST_BYTE_MS, stallMs), stallMs, signal: run.signal };
  return withRetries(RETRIES, run.signal, () =>
    send(endpoint, request, (reply) => {
      const hubHeader = (header: string): string | undefined =>
        [...reply.redirects, reply.headers].map((headers) => headers[header]).find(Boolean);
      return read({ ...reply, endpoint, hubHeader });
    }),
  );
}

function endpointOf({ model, revision, file }: HubFile): Endpoint {
  const url = httpUrl(readEnv("HF_ENDPOINT") ?? "https://huggingface.co", "The variable HF_ENDPOINT");
  url.pathname = `${url.pathname.replace(/\/+$/, "")}/${model}/resolve/${encodeURIComponent(revision)}/${file}`;
  const value = readEnv("HF_TOKEN");
  return {
    name: `The hub for the model ${model}`,
    url,
    key: value ? { value } : undefined,
    hints: {
      // The hub gives the same reply for a misspelt name and for a private model.
      key: "Check the model's name. A private or gated model needs a token with access in HF_TOKEN.",
      address: "Check the model's name, set HF_ENDPOINT to a mirror, or name a folder that holds the model.",
    },
  };
}
