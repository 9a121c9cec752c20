import { isUtf8 } from "node:buffer";
import * as z from "zod";
import { list } from "../config/values.js";
import { messageOf, RepobriefError } from "../core/errors.js";
import { readBody } from "./limits.js";
import type { OPERATIONS } from "./operations.js";

export const REST_PREFIX = "/api/context/";

/**
 * The REST routes, by their path below `REST_PREFIX`. Most GET routes also take POST, for options that do not fit in a
 * URL.
 */
export const REST_ROUTES: ReadonlyMap<string, { name: keyof typeof OPERATIONS; methods: readonly string[] }> =
  new Map([
    ["generate", { name: "generate", methods: ["POST"] }],
    ["search", { name: "search", methods: ["POST"] }],
    ["grep", { name: "grep", methods: ["POST"] }],
    ["build/implement", { name: "buildImplementation", methods: ["POST"] }],
    ["build/review", { name: "buildReview", methods: ["POST"] }],
    ["build/fix", { name: "buildFix", methods: ["POST"] }],
    ["build/issue", { name: "buildIssue", methods: ["POST"] }],
    ["file-map", { name: "fileMap", methods: ["GET", "POST"] }],
    ["code-map", { name: "codeMap", methods: ["GET", "POST"] }],
    ["refs", { name: "refs", methods: ["GET", "POST"] }],
    ["show", { name: "show", methods: ["GET", "POST"] }],
    ["trace", { name: "trace", methods: ["GET", "POST"] }],
    ["status", { name: "status", methods: ["GET"] }],
    ["metrics", { name: "metrics", methods: ["GET"] }],
    ["team", { name: "team", methods: ["GET"] }],
    ["invalidate", { name: "invalidate", methods: ["POST"] }],
    ["working-set", { name: "workingSet", methods: ["PUT"] }],
  ]);

const jsonSchemas = new WeakMap<z.ZodObject, z.core.JSONSchema.JSONSchema>();

export function jsonSchemaOf(schema: z.ZodObject): z.core.JSONSchema.JSONSchema {
  const { $schema: _, ...known } = jsonSchemas.get(schema) ?? z.toJSONSchema(schema, { io: "input" });
  jsonSchemas.set(schema, known);
  return known;
}

/** Reads a request's options from its query string and its body. The body takes precedence. */
export async function readInput(
  request: Request,
  url: URL,
  schema: z.ZodObject,
  maxBytes: number,
): Promise<unknown> {
  const bytes = request.method === "GET" ? Buffer.alloc(0) : await readBody(request, maxBytes);
  if (!isUtf8(bytes))
    throw new RepobriefError("invalid_request", "The body is not UTF-8.", "Encode it so, as JSON requires.");
  const body = new TextDecoder().decode(bytes);
  const fromUrl = parametersOf(url.searchParams, schema);
  if (body.trim() === "") return fromUrl;
  let fromBody: unknown;
  try {
    fromBody = JSON.parse(body);
  } catch (error) {
    throw new RepobriefError(
      "invalid_request",
      `The body is not JSON: ${messageOf(error)}.`,
      "Send its options as {…}.",
    );
  }
  return typeof fromBody === "object" && fromBody !== null && !Array.isArray(fromBody)
    ? { ...fromUrl, ...fromBody }
    : fromBody;
}

/** Converts a query string to the schema's types. Other values stay text, so that validation can name them. */
function parametersOf(parameters: URLSearchParams, schema: z.ZodObject): Record<string, unknown> {
  const { properties = {} } = parameters.size > 0 ? jsonSchemaOf(schema) : {};
  const valueFor = (key: string): unknown => {
    const [property, values] = [properties[key], parameters.getAll(key)];
    const [type, last = ""] = [typeof property === "object" && property.type, values.at(-1)];
    if (type === "array") return values.flatMap((value) => list.parse(value));
    if (type === "boolean" && /^(true|false|1|0|)$/.test(last)) return last !== "false" && last !== "0";
    return last;
  };
  return Object.fromEntries(Array.from(parameters.keys(), (key) => [key, valueFor(key)]));
}
