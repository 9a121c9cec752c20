import type * as z from "zod";
import { RepobriefError } from "../core/errors.js";
import type { Run } from "../core/run.js";
import { type Endpoint, isLoopback, safeToQuote } from "../remote/endpoint.js";
import { parseJson } from "../remote/error-body.js";
import { malformed, statusFailure } from "../remote/failures.js";
import { MAX_JSON_BYTES, readText, send } from "../remote/http.js";
import { isRemoteFailure, RemoteError } from "../remote/remote-error.js";
import { type RetryPolicy, withRetries } from "../remote/retry.js";
import type { PartialFailure } from "./partial-failures.js";
import type { TeamSettings } from "./settings.js";

/**
 * Both policies outlast the election of a new cluster manager. Writes also outlast a busy period, since no user waits
 * for a push.
 */
export const RETRY_POLICIES = {
  reading: { attempts: 7, firstWaitMs: 150, longestWaitMs: 5_000, patienceMs: 700, timeoutMs: 15_000 },
  writing: { attempts: 10, firstWaitMs: 250, longestWaitMs: 60_000, patienceMs: 5_000, timeoutMs: 120_000 },
} satisfies Record<string, RetryPolicy & { timeoutMs: number }>;

/** The most calls that one request has in flight. */
export const MAX_CONCURRENT_CALLS = 6;

/** A call to OpenSearch. It may be retried, so it must be idempotent. */
export interface Call<Reply> {
  path: string;
  /** An object is sent as JSON, and an array as NDJSON. A string must be NDJSON already. */
  body?: object | string;
  method?: "PUT";
  reply: z.ZodType<Reply>;
  /** Error statuses whose body is a valid reply. */
  allows?: readonly number[];
  /** Finds a failure inside a successful reply. The call is retried unless that failure is permanent. */
  failureIn?(reply: NoInfer<Reply>): PartialFailure | undefined;
}

/** The nodes of a cluster, and which of them answered last. */
export class Nodes {
  /** The node to try first. It starts at random, so that many clients spread their load. */
  first: number;

  constructor(readonly settings: TeamSettings) {
    this.first = Math.floor(Math.random() * settings.nodes.length);
  }
}

/**
 * Makes one request's calls to OpenSearch. A failed call goes to the next node, and after a wait to all nodes again.
 */
export class Cluster {
  /** The aliases of the two indexes. */
  readonly repos: string;
  readonly files: string;

  constructor(
    readonly nodes: Nodes,
    readonly policy: (typeof RETRY_POLICIES)[keyof typeof RETRY_POLICIES],
    readonly run: Run,
  ) {
    const { index, nodes: all } = nodes.settings;
    [this.repos, this.files] = [`${index}-repos`, `${index}-files`];
    if (all.some(({ url }) => url.protocol === "http:" && !isLoopback(url)))
      run.warn("REPOBRIEF_TEAM_URL is not https, so code and credentials travel unencrypted.");
  }

  async call<Reply>(call: Call<Reply>): Promise<Reply> {
    try {
      return await withRetries(this.policy, this.run.signal, () => this.#callAnyNode(call));
    } catch (error) {
      if (!(error instanceof RemoteError)) throw error;
      const code = error.isTransient || error.kind === "exhausted" ? "team_unreachable" : "team_failed";
      throw new RepobriefError(code, error.message, error.hint, { cause: error });
    }
  }

  /** Makes a text from the cluster safe to quote in a message. */
  quote(text: string): string {
    return safeToQuote(text, this.nodes.settings.nodes[0] as Endpoint);
  }

  async #callAnyNode<Reply>(call: Call<Reply>): Promise<Reply> {
    const [{ nodes }, { first }] = [this.nodes.settings, this.nodes];
    let failure: RemoteError | undefined;
    for (let step = 0; step < nodes.length; step++) {
      const at = (first + step) % nodes.length;
      try {
        const reply = await this.#callNode(nodes[at] as Endpoint, call);
        this.nodes.first = at;
        return reply;
      } catch (error) {
        // A cluster that is throttling does so on every node, so the next node is not tried.
        if (!(error instanceof RemoteError) || !error.isTransient || error.kind === "throttled") throw error;
        // A live node's error is more useful than another node's silence.
        if (!failure || isRemoteFailure(failure, "unreachable", "silent")) failure = error;
      }
    }
    throw failure;
  }

  #callNode<Reply>(
    node: Endpoint,
    { path, body, method, reply: schema, allows, failureIn }: Call<Reply>,
  ): Promise<Reply> {
    const url = new URL(node.url.pathname.replace(/\/$/, "") + path, node.url);
    const endpoint = { ...node, url };
    const text = Array.isArray(body) ? toNdjson(body) : typeof body === "string" ? body : undefined;
    const request = {
      headers: {
        accept: "application/json",
        "content-type": text ? "application/x-ndjson" : "application/json",
      },
      body: text ?? (body && JSON.stringify(body)),
      method,
      firstByteMs: this.policy.timeoutMs,
      stallMs: this.policy.timeoutMs,
      signal: this.run.signal,
    };
    return send(endpoint, request, async (reply) => {
      const answer = await readText(reply, MAX_JSON_BYTES);
      if (reply.status >= 300 && !allows?.includes(reply.status))
        throw statusFailure(endpoint, reply, answer);
      const { success, data } = schema.safeParse(parseJson(answer));
      if (!success && reply.status >= 300) throw statusFailure(endpoint, reply, answer);
      if (!success) {
        const { message, hint } = malformed(endpoint, "it is not one of OpenSearch's");
        throw new RemoteError("misconfigured", message, hint);
      }
      const partial = failureIn?.(data);
      if (partial === undefined) return data;
      const reason = this.quote(partial.reason);
      if (partial.isPermanent) {
        const hint =
          "Check that its indexes are there and open, the account's rights, and the cluster's limits.";
        throw new RemoteError("rejected", `The team index refused the request (${reason}).`, hint);
      }
      const message = `The team index cannot answer in full (${reason}).`;
      throw new RemoteError("server", message, "Check the cluster's health, and try again.");
    });
  }
}

export function toNdjson(values: readonly object[]): string {
  return values.map((value) => `${JSON.stringify(value)}\n`).join("");
}
