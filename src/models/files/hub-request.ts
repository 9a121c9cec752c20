import type { Run } from "../../core/run.js";
import { type Endpoint, httpUrl, variable } from "../../remote/endpoint.js";
import { type Reply, send } from "../../remote/http.js";
import { type RetryPolicy, withRetries } from "../../remote/retry.js";
import { ModelError } from "../model.js";

/** A search may be waiting, and it can do without the model. */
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
  /** A header as the hub gave it. For a large file that is in its redirect, not in the storage server's reply. */
  said(header: string): string | undefined;
}

/** Asks the hub for a file. `read` runs again if the first try fails in a way that may pass. */
export function requestHubFile<T>(
  wanted: HubFile,
  run: Run,
  read: (reply: HubReply) => Promise<T>,
): Promise<T> {
  if (/^(1|true|yes|on)$/i.test(variable("HF_HUB_OFFLINE") ?? "")) {
    const message = `${wanted.file} of the model ${wanted.model} is not downloaded, and HF_HUB_OFFLINE is set.`;
    throw new ModelError(message, "Unset HF_HUB_OFFLINE for one run, or name a folder that holds the model.");
  }
  const endpoint = endpointOf(wanted);
  const seconds = Number(variable("HF_HUB_DOWNLOAD_TIMEOUT"));
  const stallMs = Math.ceil(1000 * (seconds > 0 ? Math.min(seconds, 86_400) : DEFAULT_STALL_SECONDS));
  const request = { firstByteMs: Math.min(FIRST_BYTE_MS, stallMs), stallMs, signal: run.signal };
  return withRetries(RETRIES, run.signal, () =>
    send(endpoint, request, (reply) => {
      const said = (header: string): string | undefined =>
        [...reply.redirects, reply.headers].map((headers) => headers[header]).find(Boolean);
      return read({ ...reply, endpoint, said });
    }),
  );
}

function endpointOf({ model, revision, file }: HubFile): Endpoint {
  const url = httpUrl(variable("HF_ENDPOINT") ?? "https://huggingface.co", "The variable HF_ENDPOINT");
  url.pathname = `${url.pathname.replace(/\/+$/, "")}/${model}/resolve/${encodeURIComponent(revision)}/${file}`;
  const value = variable("HF_TOKEN");
  return {
    name: `The hub for the model ${model}`,
    url,
    key: value ? { value } : undefined,
    hints: {
      // The hub answers a misspelt name as it does a private model.
      key: "Check the model's name. A private or gated model needs a token with access in HF_TOKEN.",
      address: "Check the model's name, set HF_ENDPOINT to a mirror, or name a folder that holds the model.",
    },
  };
}
