import type { ServedService } from "../service/callable.js";
import { workspaceFor } from "../service/roots.js";
import { EventStreams } from "./events.js";
import type { RequestLimiter } from "./limits.js";
import { openApiDocument } from "./openapi.js";
import { NO_OPTIONS, OPERATIONS, type Operation, validateInput } from "./operations.js";
import type { RequestMetrics } from "./prometheus.js";
import { REST_PREFIX, REST_ROUTES, readInput } from "./rest.js";
import { handleTrpc, TRPC_PATH } from "./trpc.js";

export interface Route {
  methods: readonly string[];
  /** Whether the route needs no credentials. */
  isPublic?: boolean;
  /** `url` has the handler's base path removed. */
  handle(request: Request, url: URL): Response | Promise<Response>;
}

interface RouteDependencies {
  service: ServedService;

  limiter: RequestLimiter;
  metrics: RequestMetrics;
  report(error: unknown, request: Request): void;
}

/** Returns the handler's routes, by path. */
export function createRoutes(dependencies: RouteDependencies): ReadonlyMap<string, Route> {
  const { service, limiter, metrics } = dependencies;
  const { limits } = limiter;
  const streams = new EventStreams(service, limits.eventStreams);
  const restHandler =
    (operation: Operation): Route["handle"] =>
    async (request, url) => {
      const { workspace, ...input } = validateInput<object>(
        operation,
        await readInput(request, url, operation.schema, limits.bodyBytes),
      );
      const call = (): Promise<unknown> =>
        operation.call(service.serialising ?? service, workspaceFor(service, workspace), input as never, {
          signal: request.signal,
        });
      const reply = await limiter.admit(input, call);
      return reply instanceof Uint8Array
        ? new Response(reply, { headers: { "content-type": "application/json" } })
        : Response.json(reply);
    };
  const eventsHandler: Route["handle"] = async (request, url) => {
    const { workspace } = validateInput<object>(
      { schema: NO_OPTIONS },
      await readInput(request, url, NO_OPTIONS, 0),
    );
    return streams.open(workspaceFor(service, workspace), request.signal);
  };
  const metricsHandler: Route["handle"] = async () =>
    new Response(await metrics.render(service, { calls: limiter.activeCalls, streams: streams.count }), {
      headers: { "content-type": "text/plain; version=0.0.4; charset=utf-8" },
    });
  return new Map<string, Route>([
    ...Array.from(REST_ROUTES, ([path, { name, methods }]): [string, Route] => [
      REST_PREFIX + path,
      { methods, handle: restHandler(OPERATIONS[name]) },
    ]),
    [`${REST_PREFIX}events`, { methods: ["GET"], handle: eventsHandler }],
    [
      TRPC_PATH,
      { methods: ["GET", "POST"], handle: (request, url) => handleTrpc(request, url, dependencies) },
    ],
    ["/healthz", { methods: ["GET", "HEAD"], isPublic: true, handle: () => Response.json({ status: "ok" }) }],
    ["/metrics", { methods: ["GET"], handle: metricsHandler }],
    ["/openapi.json", { methods: ["GET"], handle: () => Response.json(openApiDocument()) }],
  ]);
}
