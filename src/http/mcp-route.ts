import type { ToolReply } from "../daemon/protocol.js";
import type { Supervisor } from "../daemon/supervisor.js";
import type { McpOptions } from "../mcp/server.js";
import { type StreamableHandler, streamableHandler } from "../mcp/streamable.js";
import type { RequestLimiter } from "./limits.js";
import { NO_OPTIONS } from "./operations.js";
import { readInput } from "./rest.js";
import type { Route } from "./routes.js";

export const MCP_PATH = "/mcp";

/** Serves the tools of `repobrief mcp` for the roots of `serve`. The first request loads the SDK. */
export function mcpRoute(supervisor: Supervisor, limiter: RequestLimiter, warn: McpOptions["warn"]): Route {
  const carry: McpOptions["carry"] = (call, { signal, onProgress }) =>
    limiter.admit(call.input, async () => {
      const reply = await supervisor.perform(
        { type: "serveTool", call },
        { signal, onUpdate: onProgress && (({ progress }): void => progress && onProgress(progress)) },
      );
      return reply as ToolReply;
    });
  let mcpHandler: StreamableHandler | undefined;
  return {
    methods: ["POST"],
    async handle(request, url): Promise<Response> {
      mcpHandler ??= streamableHandler({ roots: supervisor.service.roots, carry, warn });
      // An MCP message is only its body, so the query string is ignored.
      const body = await readInput(request, new URL(url.pathname, url), NO_OPTIONS, limiter.limits.bodyBytes);
      return mcpHandler(request, body);
    },
  };
}
