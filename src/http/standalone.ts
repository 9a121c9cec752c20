import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { hostname, networkInterfaces } from "node:os";
import { setTimeout } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { resolveFolder } from "../config/real-path.js";
import { codeOf, messageOf, RepobriefError } from "../core/errors.js";
import { hostCommands } from "../daemon/host-commands.js";
import { Supervisor } from "../daemon/supervisor.js";
import type { ServedService } from "../service/callable.js";
import { bearerToken } from "./access.js";
import { createHandlerWithRoutes } from "./handler.js";
import { DEFAULT_LIMITS, type RequestLimiter } from "./limits.js";
import { MCP_PATH, mcpRoute } from "./mcp-route.js";
import { pageRoutes } from "./page.js";
import type { Route } from "./routes.js";
import { SIGN_IN_PATH, SignIn } from "./sign-in.js";

export interface ServerOptions {
  /** The folders to serve. Without any, the server answers only from the team index. */
  roots: readonly string[];
  host?: string;
  /** The default is 7373, or any free port if that is taken. */
  port?: number;
  /** The default is a new random token. */
  token?: string;
  poll?: boolean;
  allowedHosts?: readonly string[];
  allowedOrigins?: readonly string[];
  /** How long the service's process keeps running after the last request or file change. */
  restAfterMs?: number;
  warn(message: string): void;
}

export interface RunningServer {
  url: string;
  token: string;
  roots: readonly string[];
  /** Returns a link to the web page that signs a browser in. The link works once, and expires soon. */
  linkForOnce(): string;
  /** Rejects if the service dies, for example by running out of memory. */
  lost: Promise<never>;
  /** Resolves when `repobrief stop` asks for the server to be stopped. */
  stopAsked: Promise<void>;
  stop(): Promise<void>;
}

const DEFAULT_PORT = 7373;
const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];
/** How long `stop` waits for the requests in flight to end, and then again for their replies to be sent. */
const GRACE_MS = 2000;

/** Serves the handler on its own port, and starts to watch and index each root. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { host = "127.0.0.1", token = randomBytes(24).toString("base64url"), warn } = options;
  const [authenticate, roots] = [bearerToken(token), [...new Set(options.roots.map(resolveFolder))]];
  // The page is read first. If that failed after the service had started, the process would never exit.
  const page = pageRoutes();
  const supervisor = new Supervisor({
    roots,
    watch: !options.poll,
    cwd: process.cwd(),
    restAfterMs: options.restAfterMs,
  });
  const { service, lost } = supervisor;
  service.on("warning", ({ workspace, message }) => warn(`${workspace}: ${message}`));
  const signIn = new SignIn(token);
  const extraRoutes = (limiter: RequestLimiter): [string, Route][] => [
    ...page,
    [SIGN_IN_PATH, signIn.route],
    [MCP_PATH, mcpRoute(supervisor, limiter, warn)],
  ];
  const handle = createHandlerWithRoutes(extraRoutes, service, {
    authenticate,
    allowedHosts: [...hostNamesFor(host), ...(options.allowedHosts ?? [])],
    allowedOrigins: options.allowedOrigins,
    onError: (error, { method, url }) =>
      warn(`${method} ${new URL(url).pathname} failed: ${error instanceof Error ? error.stack : error}`),
  });
  const inFlight = new Set<Promise<Response>>();
  const tracked = (request: Request): Promise<Response> => {
    const response = handle(request).finally(() => inFlight.delete(response));
    inFlight.add(response);
    return response;
  };
  // Node's limit is twice the handler's, so that the handler refuses a long URL and can say why.
  const server = createServer(
    { maxHeaderSize: DEFAULT_LIMITS.urlLength * 2 },
    getRequestListener(tracked, { overrideGlobalObjects: false }),
  );
  try {
    // Invalid settings should stop the server now, rather than fail each request.
    await Promise.race([lost, Promise.all(roots.map((root) => service.getMetrics(root)))]);
    if (roots.length === 0) await Promise.race([lost, checkTeam(service, warn)]);
    await listen(server, host, options.port);
  } catch (error) {
    await service.close();
    throw error;
  }
  if (!isLoopback(host))
    warn("Other machines can reach the server, and its token and your code travel unencrypted.");
  const commands = roots.length > 0 ? await hostCommands(supervisor, warn) : undefined;
  const stopping = new AbortController();
  for (const root of roots) {
    service.watch(root).catch((error: unknown) => {
      if (!stopping.signal.aborted) warn(`${root} is not indexed in the background: ${messageOf(error)}`);
    });
  }

  const stop = async (): Promise<void> => {
    stopping.abort();
    commands?.close();
    const closed = new Promise((resolve) => server.close(resolve));
    const withinGrace = (end: Promise<unknown>): Promise<unknown> =>
      Promise.race([end, setTimeout(GRACE_MS, undefined, { ref: false })]);
    await withinGrace(Promise.allSettled(inFlight));
    await service.close();
    const sweeper = setInterval(() => server.closeIdleConnections(), 20);
    await withinGrace(closed);
    clearInterval(sweeper);
    server.closeAllConnections();
  };
  const shownHost = /^(0\.0\.0\.0|::)$/.test(host) ? "127.0.0.1" : asUrlHost(host);
  const url = `http://${shownHost}:${(server.address() as AddressInfo).port}`;
  const stopAsked = commands?.stopAsked ?? new Promise<void>(() => undefined);
  return { url, token, roots, linkForOnce: () => `${url}/#code=${signIn.newCode()}`, lost, stopAsked, stop };
}

/** Checks the team settings. An unreachable cluster is only a warning, because it may be up by the first request. */
async function checkTeam(service: ServedService, warn: ServerOptions["warn"]): Promise<void> {
  try {
    for (const warning of (await service.getTeam("")).warnings) warn(warning);
  } catch (error) {
    if (!(error instanceof RepobriefError && error.code === "team_unreachable")) throw error;
    warn(`${error.message} ${error.hint}`);
  }
}

async function listen(server: Server, host: string, port: number | undefined): Promise<void> {
  try {
    await once(server.listen(port ?? DEFAULT_PORT, host), "listening");
  } catch (error) {
    if (port === undefined && codeOf(error) === "EADDRINUSE") return listen(server, host, 0);
    const isPortProblem = codeOf(error) === "EADDRINUSE" || codeOf(error) === "EACCES";
    const hint = isPortProblem
      ? "Choose another with --port, where 0 takes any free one."
      : "Give --host one of this machine's addresses.";
    throw new RepobriefError(
      "listen_failed",
      `Cannot listen on ${host}, port ${port ?? DEFAULT_PORT}: ${messageOf(error)}.`,
      hint,
    );
  }
}

function asUrlHost(host: string): string {
  return isIPv6(host) ? `[${host}]` : host;
}

function isLoopback(host: string): boolean {
  return LOOPBACK.includes(asUrlHost(host)) || /^127(\.\d+){3}$/.test(host);
}

/** The host names under which a server on this address can legitimately be reached. */
function hostNamesFor(host: string): string[] {
  const addresses = (): string[] =>
    Object.values(networkInterfaces()).flatMap((each) => each?.map(({ address }) => address) ?? []);
  return [...LOOPBACK, ...[host, ...(isLoopback(host) ? [] : [hostname(), ...addresses()])].map(asUrlHost)];
}
