import { randomUUID } from "node:crypto";
import type { Server } from "@modelcontextprotocol/server";
import { loadSdk } from "./load-sdk.js";
import { createMcpServer, type McpOptions } from "./server.js";

/** The fields of a message that are looked at before the SDK has checked it. */
interface Unchecked {
  id?: unknown;
  method?: unknown;
  params?: { requestId?: unknown; clientInfo?: { name?: unknown } };
}

export type StreamableHandler = (request: Request, parsedBody: unknown) => Promise<Response>;

const SESSION = "mcp-session-id";
const MAX_NAME_LENGTH = 100;

/**
 * Serves MCP over HTTP, with one server for each request. A client of the older protocol gives its name only once, and
 * cancels with a second request. Its session id encodes its name, so no state is kept between its calls.
 */
export function streamableHandler(options: McpOptions): StreamableHandler {
  const { createMcpHandler, legacyStatelessFallback } = loadSdk();
  const sessionless = createMcpHandler(() => createMcpServer(options));
  /** By session and id, the servers of the requests in flight. */
  const running = new Map<string, Server>();

  return async (request, parsedBody) => {
    const { id, method, params }: Unchecked = parsedBody ?? {};
    const session = request.headers.get(SESSION);
    if (session === null || method === "initialize") {
      const response = await sessionless.fetch(request, { parsedBody });
      if (method === "initialize" && response.ok) response.headers.set(SESSION, sessionFor(params));
      return response;
    }
    const keyOf = (requestId: unknown): string => JSON.stringify([session, requestId]);
    if (method === "notifications/cancelled") await running.get(keyOf(params?.requestId))?.close();
    const serve = legacyStatelessFallback(() => {
      const server = createMcpServer({ ...options, client: clientOf(session) });
      if (id !== undefined) running.set(keyOf(id), server);
      server.onclose = (): void => void running.delete(keyOf(id));
      return server;
    });
    return serve(request, { parsedBody });
  };
}

function sessionFor(params: Unchecked["params"]): string {
  const name = params?.clientInfo?.name;
  const kept = typeof name === "string" ? name.slice(0, MAX_NAME_LENGTH) : "";
  return `${randomUUID()}.${Buffer.from(kept).toString("base64url")}`;
}

function clientOf(session: string): string {
  return Buffer.from(session.split(".")[1] ?? "", "base64url").toString();
}
