import { RepobriefError } from "../core/errors.js";
import type { ServedService } from "../service/callable.js";
import { nearest } from "../text/wording.js";
import { type AccessOptions, checkSite, unauthorized } from "./access.js";
import { type Failure, failureOf } from "./errors.js";
import { DEFAULT_LIMITS, type Limits, RequestLimiter, tooLarge } from "./limits.js";
import { pageRoutes } from "./page.js";
import { RequestMetrics } from "./prometheus.js";
import { createRoutes, type Route } from "./routes.js";
import { TRPC_PATH, trpcFailure } from "./trpc.js";

export interface HandlerOptions extends AccessOptions {
  /** The prefix at which the host mounts the handler, unless the host strips it. */
  basePath?: string;
  limits?: Partial<Limits>;
  /** Whether to serve the web page at `/`. Its files need no credentials, and its calls do. */
  page?: boolean;
  /** Receives failures that are not the caller's fault. The caller is not sent their details. */
  onError?(error: unknown, request: Request): void;
}

/** The status that nginx logs when the client has disconnected. It appears only in the metrics. */
const CLIENT_LEFT = 499;

const HEADERS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };
const HEADERS_BY_STATUS: Readonly<Record<number, Record<string, string>>> = {
  401: { "www-authenticate": "Bearer" },
  // The rest of the body is never read, so the connection cannot be reused.
  413: { connection: "close" },
  429: { "retry-after": "1" },
};

/**
 * Returns a Fetch API handler for REST, tRPC, events and metrics, which any web server can mount. The handler never
 * throws.
 */
export function createContextHandler(
  service: ServedService,
  options: HandlerOptions,
): (request: Request) => Promise<Response> {
  return createHandlerWithRoutes(() => [], service, options);
}

/** Like `createContextHandler`, with additional routes whose calls count towards the same limits. */
export function createHandlerWithRoutes(
  extraRoutes: (limiter: RequestLimiter) => readonly [string, Route][],
  service: ServedService,
  options: HandlerOptions,
): (request: Request) => Promise<Response> {
  if (typeof options?.authenticate !== "function") {
    const message =
      "createContextHandler needs `authenticate`, since its callers can read all the code under the roots.";
    throw new RepobriefError("invalid_settings", message, "Pass your own check, or `bearerToken(token)`.");
  }
  const base = options.basePath?.replace(/^\/?/, "/").replace(/\/$/, "") ?? "";
  const [limits, metrics] = [{ ...DEFAULT_LIMITS, ...options.limits }, new RequestMetrics()];
  const limiter = new RequestLimiter(limits);
  const report = (error: unknown, request: Request): void => {
    if (!request.signal.aborted) options.onError?.(error, request);
  };
  const routes = new Map([
    ...createRoutes({ service, limiter, metrics, report }),
    ...(options.page ? pageRoutes() : []),
    ...extraRoutes(limiter),
  ]);

  const answer = async (request: Request, url: URL, path: string, headers: Headers): Promise<Response> => {
    const [route, origin] = [routes.get(path), checkSite(request, options)];
    if (origin)
      for (const [name, value] of Object.entries(corsHeaders(origin, request))) headers.set(name, value);
    if (origin && request.method === "OPTIONS") return new Response(null, { status: 204 });
    const verdict = route?.isPublic || (await options.authenticate(request));
    if (verdict instanceof Response) return verdict;
    if (!verdict) throw unauthorized();
    if (request.url.length > limits.urlLength)
      throw tooLarge("The URL", limits.urlLength, "characters", "Send the options by POST.");
    if (!route)
      throw noSuchRoute(
        path,
        [...routes.keys()].filter((each) => each !== "/"),
      );
    if (route.methods.includes(request.method)) return route.handle(request, url);
    headers.set("allow", route.methods.join(", "));
    throw new RepobriefError(
      "method_not_allowed",
      `${path} does not take ${request.method}.`,
      `Use ${route.methods.join(" or ")}.`,
    );
  };

  return async (request) => {
    const [start, url, headers] = [performance.now(), new URL(request.url), new Headers(HEADERS)];
    if (url.pathname.startsWith(`${base}/`)) url.pathname = url.pathname.slice(base.length);
    const path = url.pathname.startsWith(`${TRPC_PATH}/`) ? TRPC_PATH : url.pathname;
    const response = await answer(request, url, path, headers).catch((error: unknown) => {
      const failure = failureOf(error);
      if (failure.status === 500) report(error, request);
      return errorResponse(request.signal.aborted ? { ...failure, status: CLIENT_LEFT } : failure, path);
    });
    metrics.record(routes.has(path) ? path : "other", response.status, (performance.now() - start) / 1000);
    // The headers are copied because `authenticate` may return a redirect, whose headers are immutable.
    const all = new Headers(response.headers);
    for (const [name, value] of headers) all.append(name, value);
    return new Response(response.body, { status: response.status, headers: all });
  };
}

function errorResponse(failure: Failure, path: string): Response {
  const { status, ...error } = failure;
  return Response.json(path === TRPC_PATH ? trpcFailure(failure) : { error }, {
    status,
    headers: HEADERS_BY_STATUS[status],
  });
}

function corsHeaders(origin: string, request: Request): Record<string, string> {
  return {
    "access-control-allow-origin": origin,
    "access-control-allow-credentials": "true",
    "access-control-allow-methods": "GET, POST, PUT",
    "access-control-allow-headers": request.headers.get("access-control-request-headers") ?? "",
    vary: "origin",
  };
}

function noSuchRoute(path: string, known: readonly string[]): RepobriefError {
  const suffix = known.find((each) => path.endsWith(each));
  const guess = suffix ?? nearest(path, known);
  const advice = suffix ? " If the handler is mounted below a path, give it that as `basePath`." : "";
  const hint = guess ? `Did you mean ${guess}?${advice}` : "/openapi.json lists the routes.";
  return new RepobriefError("route_not_found", `There is no route ${path}.`, hint);
}
