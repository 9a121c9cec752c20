import type { Endpoints, Handler } from "../../core/endpoints.js";
import type { Unit } from "../unit.js";

/** A framework whose routes are files. */
interface FileRouter {
  /** The first group captures the route, and the second captures the method if the file's name has one. */
  path: RegExp;
  /** The methods that each export handles. The empty string means any method. */
  exports: Readonly<Record<string, readonly string[]>>;
  segmentsOf?(route: string): string[];
}

const BY_METHOD = Object.fromEntries(
  ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"].map((method) => [method, [method]]),
);
const DEFAULT = { default: [""] };

const FILE_ROUTERS: Record<string, FileRouter> = {
  "Next.js app": { path: /(?:^|\/)app\/(.*?)(?<![^/])route\.\w+$/, exports: BY_METHOD },
  "Next.js pages, Astro": { path: /(?:^|\/)pages\/(api\/.*)\.\w+$/, exports: { ...DEFAULT, ...BY_METHOD } },
  Nuxt: {
    path: /(?:^|\/)server\/(?:routes\/|(?=api\/))(.*?)(?:\.(get|post|put|patch|delete))?\.\w+$/,
    exports: DEFAULT,
  },
  SvelteKit: { path: /(?:^|\/)routes\/(.*?)\+server\.\w+$/, exports: BY_METHOD },
  Remix: {
    path: /(?:^|\/)app\/routes\/(.*?)(?:\/route)?\.\w+$/,
    exports: { loader: ["GET"], action: ["POST", "PUT", "PATCH", "DELETE"] },
    segmentsOf: (route) =>
      route
        .split(/\+?\/|\.(?!\])/)
        .filter((segment) => !segment.startsWith("_"))
        .map((segment) =>
          segment.replace(/[[\]]|_$/g, "").replace(/^\$(.*)/, (_, name) => `[${name || "...rest"}]`),
        ),
  },
};

/**
 * Finds the routes that a file handles because of its path. An outline cannot hold them,
 * since it does not know its path.
 */
export function fileEndpoints({ path, outline }: Unit): Endpoints | undefined {
  if (/(?:^|\/)routes\/api\.php$/.test(path))
    return { mounts: [{ channel: "url", key: "api", children: [""], mode: "own" }] };
  if (!/\.[cm]?[jt]sx?$/.test(path) || /\.(?:test|spec)\./.test(path)) return undefined;
  const handlers: Handler[] = [];
  for (const router of Object.values(FILE_ROUTERS)) {
    const [, route, ownMethod] = router.path.exec(path) ?? [];
    if (route === undefined) continue;
    const key = keyOf(router.segmentsOf?.(route) ?? route.split("/"));
    for (const { name, local, line } of outline.exports) {
      if (!Object.hasOwn(router.exports, name)) continue;
      // A Nuxt handler is the result of a call. An export named like a router belongs to another framework.
      if (router === FILE_ROUTERS.Nuxt && /router?s?$|app$/i.test(local ?? "")) continue;
      for (const each of router.exports[name] ?? []) {
        const method = ownMethod?.toUpperCase() ?? (each || undefined);
        handlers.push({ channel: "url", key, line, method, to: [local ?? name] });
      }
    }
  }
  return { handlers };
}

/** A folder in parentheses only groups files, and `index` is the route of its folder. */
function keyOf(segments: readonly string[]): string {
  return segments
    .filter((segment, at) => !/^[(@]/.test(segment) && (segment !== "index" || at < segments.length - 1))
    .map((segment) =>
      segment.replace(
        /\[\[?(\.\.\.)?([\w-]*)(?:=\w+)?\]\]?/g,
        (_, rest, name) => `{${rest ? "*" : ""}${name}}`,
      ),
    )
    .join("/");
}
