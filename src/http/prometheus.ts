import { resolveLinks } from "../config/real-path.js";
import { getOrCreate } from "../core/collections.js";
import { RepobriefError } from "../core/errors.js";
import type { ServedService } from "../service/callable.js";
import type { Metrics } from "../service/calls/status.js";

type Labels = Record<string, string | number>;
type Sample = [labels: Labels, value: number, suffix?: string];

const BUCKETS = [0.01, 0.05, 0.1, 0.25, 1, 5, 30, Number.POSITIVE_INFINITY];

const TOTALS: readonly [name: string, help: string, valueIn: (metrics: Metrics) => number][] = [
  ["cache_hits", "Outlines and token counts that were found in a cache.", (each): number => each.cacheHits],
  ["cache_misses", "Outlines and token counts that were not in a cache.", (each): number => each.cacheMisses],
  ["files_parsed", "Files that were parsed.", (each): number => each.filesParsed],
  ["parse_seconds", "Time spent parsing.", (each): number => (each.avgParseTime * each.filesParsed) / 1000],
  ["contexts_generated", "Packs.", (each): number => each.totalContextsGenerated],
  ["tokens_packed", "Tokens in those packs.", (each): number => each.totalTokensPacked],
  ["searches", "Searches.", (each): number => each.totalSearches],
];

/** Counts a handler's requests, and renders all metrics in Prometheus's text format. */
export class RequestMetrics {
  readonly #routes = new Map<string, { statuses: Map<number, number>; buckets: number[]; seconds: number }>();

  /** `route` must come from a fixed set, so that a client cannot make the table grow. */
  record(route: string, status: number, seconds: number): void {
    const stats = getOrCreate(this.#routes, route, () => ({
      statuses: new Map(),
      buckets: BUCKETS.map(() => 0),
      seconds: 0,
    }));
    stats.statuses.set(status, (stats.statuses.get(status) ?? 0) + 1);
    stats.buckets = stats.buckets.map((count, at) => count + Number(seconds <= (BUCKETS[at] as number)));
    stats.seconds += seconds;
  }

  async render(service: ServedService, now: { calls: number; streams: number }): Promise<string> {
    const { workspaces, heapBytes } = await service.getUsage();
    const [totals, routes] = [await totalsOf(service, workspaces), [...this.#routes]];
    const gauge = (name: string, help: string, value: number): string =>
      metricFamily(name, "gauge", help, [[{}, value]]);
    return [
      ...TOTALS.map(([name, help, valueIn]) =>
        metricFamily(
          `repobrief_${name}_total`,
          "counter",
          help,
          totals.flatMap(([workspace, each]): Sample[] => (each ? [[{ workspace }, valueIn(each)]] : [])),
        ),
      ),
      metricFamily(
        "repobrief_workspace_up",
        "gauge",
        "0 where the workspace or its settings cannot be read.",
        totals.map(([workspace, each]) => [{ workspace }, each ? 1 : 0]),
      ),
      metricFamily(
        "repobrief_http_requests_total",
        "counter",
        "Requests since the start.",
        routes.flatMap(([route, { statuses }]) =>
          Array.from(statuses, ([status, count]): Sample => [{ route, status }, count]),
        ),
      ),
      metricFamily(
        "repobrief_http_request_seconds",
        "histogram",
        "Time until the response began.",
        routes.flatMap(([route, { buckets, seconds }]): Sample[] => [
          ...buckets.map(
            (count, at): Sample => [
              { route, le: String(BUCKETS[at]).replace("Infinity", "+Inf") },
              count,
              "_bucket",
            ],
          ),
          [{ route }, seconds, "_sum"],
          [{ route }, buckets.at(-1) ?? 0, "_count"],
        ]),
      ),
      gauge("repobrief_calls_at_work", "Calls that have not ended.", now.calls),
      gauge("repobrief_event_streams", "Clients that listen for events.", now.streams),
      gauge("repobrief_open_workspaces", "Workspaces that are held in memory.", workspaces.length),
      gauge(
        "process_resident_memory_bytes",
        "Memory of the server, with the process of its service.",
        process.memoryUsage.rss() + (service.childBytes?.() ?? 0),
      ),
      gauge("repobrief_heap_bytes", "Heap of the thread that the service runs in.", heapBytes),
    ].join("");
  }
}

async function totalsOf(
  service: ServedService,
  open: readonly string[],
): Promise<[string, Metrics | undefined][]> {
  const workspaces = new Set([...service.roots.map(resolveLinks), ...open]);
  const read = (workspace: string): Promise<Metrics | undefined> =>
    service.getMetrics(workspace).catch((error: unknown) => {
      if (error instanceof RepobriefError) return undefined;
      throw error;
    });
  return Promise.all(Array.from(workspaces, async (workspace) => [workspace, await read(workspace)]));
}

function metricFamily(name: string, type: string, help: string, samples: readonly Sample[]): string {
  const lines = samples.map(([labels, value, suffix = ""]) => {
    const pairs = Object.entries(labels).map(
      ([key, text]) => `${key}="${String(text).replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`,
    );
    return `${name}${suffix}${pairs.length > 0 ? `{${pairs.join(",")}}` : ""} ${value}\n`;
  });
  return `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${lines.join("")}`;
}
