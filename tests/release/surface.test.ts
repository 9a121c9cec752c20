import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as z from "zod";
import { declareProgram } from "../../src/cli/program.js";
import { userSettingsSchema } from "../../src/config/settings-schema.js";
import { packageFile } from "../../src/core/package-files.js";
import { DEFAULT_LIMITS, RequestLimiter } from "../../src/http/limits.js";
import { RequestMetrics } from "../../src/http/prometheus.js";
import { REPLIES } from "../../src/http/replies.js";
import { createRoutes } from "../../src/http/routes.js";
import { ContextService } from "../../src/index.js";
import { TOOLS } from "../../src/mcp/tools.js";
import { contextRouter } from "../../src/server.js";
import { REQUESTS } from "../../src/service/requests.js";
import { streams } from "../cli/helpers.js";
import { newService } from "../support/workspace.js";

const read = (path: string) => readFileSync(packageFile(path), "utf8");

/** From the declarations, since types leave no trace at run time. */
function exported() {
  return Object.entries(JSON.parse(read("package.json")).exports).flatMap(([entry, target]) => {
    const name = `repobrief${entry.slice(1)}`;
    if (!target.types) return `export ${name}`;
    const names = Array.from(
      read(target.types).matchAll(/^export (?:(?:type )?\{(.*)\}|type (\w+)|(.*))/gm),
      (match) =>
        (match[1] ?? match[2] ?? match[3]).split(",").map((each) => each.replace("type ", "").trim()),
    );
    return names.flat().map((each) => `export ${name} ${each}`);
  });
}

function commandLines() {
  const program = declareProgram(streams());
  return [program, ...program.commands].flatMap((command) =>
    [
      "",
      ...command.registeredArguments.map(
        (each, at) =>
          ` argument ${at + 1}: ${each.argChoices?.join("|") ?? "text"}${each.variadic ? "..." : ""}${each.required ? "" : "?"}`,
      ),
      ...command.options.map(({ flags }) => ` ${flags.replace(/<.*>/, "VALUE")}`),
    ].map((rest) => `command ${command.name()}${rest}`),
  );
}

/** Each field by its path, with its type or its choices. */
function fieldsOf(name: string, schema) {
  const typeOf = (node) =>
    node.enum?.join("|") ??
    node.anyOf?.map(typeOf).join(" or ") ??
    (node.items ? `list of ${typeOf(node.items)}` : node.type) ??
    "any";
  const walk = (path, { properties = {}, required = [], items }) => [
    ...(items ? walk(`${path}[]`, items) : []),
    ...Object.entries(properties).flatMap(([key, node]) => [
      `${path}.${key}${required.includes(key) ? "" : "?"}: ${typeOf(node)}`,
      ...walk(`${path}.${key}`, node),
    ]),
  ];
  return walk(name, z.toJSONSchema(schema, { io: "input" }));
}

// Programs are written against these lines. removals.test.ts compares them with those of each release.
test("surface.txt lists today's exports, commands, flags, routes, fields and settings", async () => {
  const routes = createRoutes({
    service: newService(),
    limiter: new RequestLimiter(DEFAULT_LIMITS),
    metrics: new RequestMetrics(),
  });
  const lines = [
    ...exported(),
    ...Object.getOwnPropertyNames(ContextService.prototype).map((name) => `method ${name}`),
    ...commandLines(),
    ...[...routes].flatMap(([path, { methods }]) => methods.map((method) => `route ${path} ${method}`)),
    ...Object.entries(contextRouter._def.procedures).map(
      ([name, { _def }]) => `procedure context.${name} ${_def.type}`,
    ),
    ...Object.entries(REQUESTS).flatMap(([name, schema]) => fieldsOf(`request ${name}`, schema)),
    ...[...TOOLS].flatMap(([name, { schema }]) => fieldsOf(`tool ${name}`, schema)),
    ...Object.entries(REPLIES).flatMap(([name, schema]) => fieldsOf(`reply ${name}`, schema)),
    ...fieldsOf("setting ", userSettingsSchema),
    ...Object.keys(DEFAULT_LIMITS).map((name) => `limit ${name}`),
    ...Array.from(read("dist/core/errors.d.ts").matchAll(/"([a-z_]+)"/g), ([, code]) => `error ${code}`),
  ];
  await expect(`${lines.sort().join("\n")}\n`).toMatchFileSnapshot("surface.txt");
});
