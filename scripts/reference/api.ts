import type * as z from "zod";
import { REPLIES } from "../../src/http/replies.js";
import { REST_PREFIX, REST_ROUTES } from "../../src/http/rest.js";
import { TOOLS } from "../../src/mcp/tools.js";
import type { ContextService } from "../../src/service/context-service.js";
import { REQUESTS, type RequestKind } from "../../src/service/requests.js";
import {
  FIELD_HEADER,
  fieldRows,
  itemsOf,
  type JsonSchema,
  propertiesOf,
  toJsonSchema,
  typeName,
} from "./fields.js";
import { code, SharedRows, table } from "./markdown.js";

type Operation = keyof typeof REPLIES;

/** The library's method for each request, and its HTTP operation if it has one with the same fields. */
const CALLS: Record<RequestKind, [method: keyof ContextService & string, operation?: Operation]> = {
  context: ["generateContext", "generate"],
  implement: ["buildImplementation", "buildImplementation"],
  review: ["buildReview", "buildReview"],
  fix: ["buildFix", "buildFix"],
  issue: ["buildIssue", "buildIssue"],
  search: ["search", "search"],
  grep: ["grep", "grep"],
  fileMap: ["getFileMap", "fileMap"],
  codeMap: ["getCodeMap", "codeMap"],
  refs: ["getReferences", "refs"],
  show: ["show", "show"],
  trace: ["trace", "trace"],
  changes: ["getChanges"],
  path: ["explainPath"],
  folder: ["getFolder"],
  file: ["getFile"],
  saveSelection: ["saveSelection"],
  deleteSelection: ["deleteSelection"],
  followChoices: ["followChoices"],
  issues: ["manageIssues"],
  index: ["index"],
  invalidate: ["invalidate", "invalidate"],
  workingSet: ["setWorkingSet", "workingSet"],
  queries: ["getQueries"],
  clear: ["clear"],
  push: ["pushToTeam"],
  removal: ["removeFromTeam"],
  setup: ["setup"],
};

function routeOf(operation: string | undefined): string | undefined {
  const [path, route] = [...REST_ROUTES].find(([, { name }]) => name === operation) ?? [];
  return route && code(`${route.methods.join(" or ")} ${REST_PREFIX}${path}`);
}

export function requestSections(): string[] {
  const calls = Object.entries(CALLS).map(([kind, [method, operation]]) => ({
    method,
    route: routeOf(operation),
    rows: fieldRows(toJsonSchema(REQUESTS[kind as RequestKind])),
  }));
  const shared = new SharedRows(calls.map(({ rows }) => rows));
  return [
    "## Requests",
    "Each heading names a method of the [library](library.md). A request over [HTTP](http.md) has the same fields, and may also name a `workspace`. A field is optional unless it says otherwise.",
    "### Shared fields",
    table(FIELD_HEADER, shared.rows),
    ...calls.flatMap(({ method, route, rows }) => [
      `### ${method}()`,
      ...(route ? [`Over REST: ${route}.`] : []),
      ...shared.describe(FIELD_HEADER, rows, "[Shared fields](#shared-fields)"),
    ]),
  ];
}

const LINE_WIDTH = 110;

/** A type in TypeScript's notation, on one line if that fits. */
function shapeOf(node: JsonSchema, indent = ""): string {
  const items = itemsOf(node);
  if (items) return `${shapeOf(items, indent)}[]`;
  if (node.enum) return node.enum.map((value) => JSON.stringify(value)).join(" | ");
  if (node.propertyNames)
    return `Record<string, ${shapeOf(node.additionalProperties as JsonSchema, indent)}>`;
  const fields = propertiesOf(node).map(
    ([key, inner]) => `${key}${node.required?.includes(key) ? "" : "?"}: ${shapeOf(inner, `${indent}  `)}`,
  );
  if (fields.length === 0) return typeName(node);
  const line = `{ ${fields.join("; ")} }`;
  if (indent.length + line.length <= LINE_WIDTH && !line.includes("\n")) return line;
  return `{\n${fields.map((field) => `${indent}  ${field};\n`).join("")}${indent}}`;
}

/** A reply that is a pack with `details` shows only those. */
function replyType(schema: z.ZodObject): string {
  if (!("details" in schema.shape)) return shapeOf(toJsonSchema(schema));
  return `Omit<generate, "parts"> & ${shapeOf(toJsonSchema(schema.pick({ details: true })))}`;
}

export function replySections(): string[] {
  const types = Object.entries(REPLIES).map(([name, schema]) => `type ${name} = ${replyType(schema)};`);
  return [
    "## Replies",
    "These are the main fields of each reply, under the name of its operation in `/openapi.json`. Any object may have more fields. [Library](library.md) says what they mean.",
    ["```ts", types.join("\n\n"), "```"].join("\n"),
  ];
}

export function toolSections(): string[] {
  const tools = [...TOOLS].map(([name, tool]) => ({
    name,
    tool,
    rows: fieldRows(toJsonSchema(tool.schema)),
  }));
  const shared = new SharedRows(tools.map(({ rows }) => rows));
  return [
    "## MCP tools",
    "The descriptions are those that a [coding agent](agents.md) sees. Most tools share these fields:",
    table(FIELD_HEADER, shared.rows),
    ...tools.flatMap(({ name, tool, rows }) => [
      `### The ${name} tool`,
      `> ${tool.description}`,
      `The default budget is ${tool.defaultBudget.toLocaleString("en-US")} tokens.`,
      ...shared.describe(FIELD_HEADER, rows, "Shared fields"),
    ]),
  ];
}
