import type { CallToolResult, Tool as ListedTool, Server, ServerContext } from "@modelcontextprotocol/server";
import * as z from "zod";
import { messageOf, RepobriefError } from "../core/errors.js";
import { packageManifest } from "../core/package-files.js";
import { type CallOptions, type Progress, throttled } from "../core/run.js";
import type { ToolCall, ToolReply } from "../daemon/protocol.js";
import { parseWith } from "../service/requests.js";
import { formatNumber } from "../text/wording.js";
import { describeFailure } from "./advice.js";
import { loadSdk } from "./load-sdk.js";
import { allowedLocation, type Reach } from "./location.js";
import { INSTRUCTIONS, TOOLS } from "./tools.js";

export interface McpOptions extends Reach {
  /** Delivers a call to the service. */
  carry(call: ToolCall, options: CallOptions): Promise<ToolReply>;
  /** Receives the failures that are not the caller's fault. */
  warn(message: string): void;
  model?: string;
  /** The client's name, for a request that does not carry it. */
  client?: string;
}

const PROGRESS_MS = 250;
/** A stage with fewer items ends before anyone could read its progress. */
const MIN_PROGRESS_TOTAL = 20;

let version: string | undefined;

/** Creates one connection's server, for old and new protocol versions. No repository is read until a tool is called. */
export function createMcpServer(options: McpOptions): Server {
  const { Server, ProtocolError, ProtocolErrorCode } = loadSdk();
  version ??= packageManifest().version;
  const server = new Server(
    { name: "repobrief", version },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler("tools/list", () => ({ tools: listTools(options.roots) }));
  server.setRequestHandler("tools/call", async ({ params: { name, arguments: given = {} } }, context) => {
    const tool = TOOLS.get(name);
    if (!tool) {
      const message = `There is no tool named ${name}. The tools are: ${[...TOOLS.keys()].join(", ")}.`;
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
    }
    const { signal } = context.mcpReq;
    try {
      // Some models fill in every argument, with null or an empty text for those that they do not need.
      const set = Object.entries(given).filter(([, value]) => value !== null && value !== "");
      const { workspace: named, ...input } = parseWith(tool.schema, Object.fromEntries(set));
      const { workspace, cwd } = await allowedLocation(named as string | undefined, options);
      const client = clientOf(context) ?? server.getClientVersion()?.name ?? options.client;
      const call = { name, input, workspace, cwd, client, model: options.model };
      return resultOf(await options.carry(call, { signal, onProgress: reporterFor(context, options) }));
    } catch (error) {
      if (!signal.aborted && !(error instanceof RepobriefError))
        options.warn(`The ${name} tool failed: ${error instanceof Error ? error.stack : error}`);
      return resultOf({ texts: [describeFailure(error)], isError: true });
    }
  });
  return server;
}

function listTools(roots: readonly string[]): ListedTool[] {
  return Array.from(TOOLS, ([name, { title, description, schema }]) => {
    const { properties, required = [] } = z.toJSONSchema(schema, {
      // Every word of a schema costs tokens in each of the agent's turns.
      override: ({ jsonSchema }) => {
        delete jsonSchema.minimum;
        delete jsonSchema.maximum;
      },
    });
    const choice = roots.length > 1 && {
      workspace: { type: "string", description: `One of these, or a folder in it: ${roots.join(", ")}` },
    };
    return {
      name,
      title,
      description,
      inputSchema: {
        type: "object",
        properties: { ...properties, ...choice } as ListedTool["inputSchema"]["properties"],
        required: choice ? [...required, "workspace"] : required,
      },
      annotations: { readOnlyHint: true, openWorldHint: false },
      // Claude Code would otherwise hide the tool until the model searches for it.
      _meta: { "anthropic/alwaysLoad": true },
    };
  });
}

function clientOf({ mcpReq }: ServerContext): string | undefined {
  const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
  return (envelope["io.modelcontextprotocol/clientInfo"] as { name?: string } | undefined)?.name;
}

/**
 * Reports progress. The protocol's number may only rise while each stage counts from 0, so counts go in the message.
 */
function reporterFor({ mcpReq }: ServerContext, { warn }: McpOptions): CallOptions["onProgress"] {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let count = 0;
  return throttled(PROGRESS_MS, ({ stage, done, total }: Progress) => {
    if (stage !== "waiting" && total < MIN_PROGRESS_TOTAL) return;
    const detail = stage === "waiting" ? "for the index" : `${formatNumber(done)}/${formatNumber(total)}`;
    const params = { progressToken, progress: ++count, message: `${stage} ${detail}` };
    mcpReq.notify({ method: "notifications/progress", params }).catch((error: unknown) => {
      if (!mcpReq.signal.aborted) warn(`Progress could not be sent: ${messageOf(error)}`);
    });
  });
}

/** Returns text only, because some clients show the model nothing else when a result has structured content. */
function resultOf({ texts, isError }: ToolReply): CallToolResult {
  return { content: texts.map((text) => ({ type: "text", text })), isError };
}
