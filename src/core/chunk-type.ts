import { roleOf } from "./file-role.js";
import type { Chunk, ChunkType } from "./outline.js";
import { ownPath } from "./team-paths.js";

/** In a file that matches one of `paths`, chunks whose own type is in `from` get `type` instead. */
interface PathRule {
  type: ChunkType;
  from: readonly ChunkType[];
  paths: readonly RegExp[];
}

const RULES: readonly PathRule[] = [
  {
    type: "route",
    from: ["function", "other"],
    paths: [
      /^(?=(?:.*\/)?app\/).*\/route\.[jt]sx?$/,
      /^(?=(?:.*\/)?pages\/api\/).*\.[jt]sx?$/,
      /(^|\/)(\+server\.[jt]s|urls\.py)$/,
    ],
  },
  {
    type: "route",
    from: ["component"],
    paths: [
      /^(?=(?:.*\/)?app\/).*\/page\.[jt]sx?$/,
      /^(?=(?:.*\/)?pages\/).*\/[^_/][^/]*$/,
      /(^|\/)\+page\.svelte$/,
    ],
  },
  {
    type: "config",
    from: ["function", "class", "other"],
    paths: [
      /(^|\/)middlewares?(\/|\.\w+$)|\.middleware\.\w+$/i,
      /(\.conf(ig)?|(^|\/)\.[\w-]+rc)\.[cm]?[jt]s$/,
    ],
  },
  {
    type: "config",
    from: ["other"],
    paths: [
      /\.(ya?ml|toml|ini|cfg|conf|properties|env|tf|tfvars|gradle|gradle\.kts|csproj|plist)$/i,
      /(^|\/)(\.[^/]+|(Docker|Container|Make|Proc|Gem|Jenkins)file(\.\w+)?|go\.mod|pom\.xml|CMakeLists\.txt)$/,
      /(^|\/)(package|composer|deno|biome|turbo|vercel|lerna|nx)\.jsonc?$|(config|settings)(\.\w+)?\.jsonc?$/,
      /(^|\/)(config|settings)\/|(^|\/)(conf|config|settings|setup)\.\w+$/,
    ],
  },
];

/** Decides a chunk's type from the type found in its text and from its file's path. */
export function chunkTypeOf(fullPath: string, { type = "other" }: Pick<Chunk, "type">): ChunkType {
  if (type === "doc") return type;
  const path = ownPath(fullPath);
  const role = roleOf(path);
  // A workflow that runs the tests is often named after them.
  if (role === "test" && !path.startsWith(".github/")) return role;
  if (role === "doc" && /\.(rst|adoc|txt)$/.test(path)) return role;
  const rule = RULES.find(({ from, paths }) => from.includes(type) && paths.some((each) => each.test(path)));
  return rule?.type ?? (role === "doc" && type === "other" ? role : type);
}

/**
 * Tests a chunk against a type filter. The filter `config` also accepts routes. A chunk that is a route or
 * configuration only because of its path also passes as its own type, so a page is still a `component`.
 */
export function isChunkOfType(
  path: string,
  chunk: Pick<Chunk, "type">,
  filter: readonly ChunkType[],
): boolean {
  const type = chunkTypeOf(path, chunk);
  if (filter.includes(type) || (type === "route" && filter.includes("config"))) return true;
  return type !== "test" && chunk.type !== undefined && filter.includes(chunk.type);
}
