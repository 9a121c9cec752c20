import { chunkTypeOf } from "../../core/chunk-type.js";
import { roleOf } from "../../core/file-role.js";
import { snakeCase } from "../../core/naming.js";
import type { Chunk } from "../../core/outline.js";
import { isMigration } from "../phases/facets.js";

/** The layers of an application, in the order in which their examples get room. */
export const LAYERS = [
  "routes",
  "logic",
  "model",
  "queries",
  "interface",
  "client",
  "migration",
  "test",
  "service",
  "contract",
  "assets",
] as const;

export type Layer = (typeof LAYERS)[number];

const INTERFACE =
  /\.([jt]sx|vue|svelte|astro|html?|erb|haml|slim|twig|hbs|ejs|tmpl|j2|jinja2?|cshtml|razor|heex|blade\.php)$/;
const ASSET = /\.(s?css|sass|less|jsonc?|ya?ml|properties|po)$|(^|\/)(lang|locales?|factories|seeders)\//;
const BY_WORD: readonly (readonly [Layer, RegExp])[] = [
  ["client", /^(hooks?|composables?|clients?|static|assets|use|js|javascript)$/],
  ["routes", /^(routes?|routers?|routing|urls|controllers?|handlers?|views|endpoints?|resource)$/],
  ["queries", /^(quer(y|ies)|repos?|repositor(y|ies)|daos?|stores?|storage|db|mappers?)$/],
  ["model", /^(models?|entit(y|ies)|domain)$/],
  ["contract", /^(schemas?|dtos?|types|serializers?|forms|validators?|proto|graphql)$/],
  ["service", /^(services?|jobs?|tasks?|workers?|polic(y|ies))$/],
];

/** The layer of an application that some chunks of a file belong to. */
export function layerOf(path: string, chunks: readonly Chunk[]): Layer {
  if (roleOf(path) === "test") return "test";
  if (isMigration({ path })) return "migration";
  if (INTERFACE.test(path)) return "interface";
  if (ASSET.test(path)) return "assets";
  if (path.endsWith(".prisma")) return "model";
  const types = new Set(chunks.map((chunk) => chunkTypeOf(path, chunk)));
  if (types.has("route")) return "routes";
  // The closer a path segment is to the file, the more it says about the layer.
  for (const part of path.split("/").reverse()) {
    const words = snakeCase(part.replace(/\.\w+$/, "")).split(/[^a-z]+/);
    const found = BY_WORD.find(([, pattern]) => words.some((word) => pattern.test(word)));
    if (found) return found[0];
  }
  if (types.has("component")) return "interface";
  return types.has("schema") ? "model" : "logic";
}
