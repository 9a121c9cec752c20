import type * as z from "zod";
import { packageManifest } from "../core/package-files.js";
import { NO_OPTIONS, OPERATIONS } from "./operations.js";
import { ERROR, REPLIES } from "./replies.js";
import { jsonSchemaOf, REST_PREFIX, REST_ROUTES } from "./rest.js";

function json(schema: z.ZodObject): object {
  return { "application/json": { schema: jsonSchemaOf(schema) } };
}

function responses(description: string, content: object): object {
  return { 200: { description, content }, default: { $ref: "#/components/responses/Error" } };
}

function parametersOf(schema: z.ZodObject): object[] {
  const { properties = {}, required = [] } = jsonSchemaOf(schema);
  return Object.entries(properties).map(([name, each]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema: each,
  }));
}

function plainRoute(operationId: string, summary: string, type: string, more: object = {}): object {
  return { get: { operationId, summary, responses: responses(summary, { [type]: {} }), ...more } };
}

/** Describes the REST routes. The document is generated from the schemas that validate their requests. */
export function openApiDocument(): object {
  const paths = Array.from(REST_ROUTES, ([path, { name, methods }]) => {
    const { summary, schema } = OPERATIONS[name];
    const describe = (method: string, index: number): [string, object] => [
      method.toLowerCase(),
      {
        operationId: index === 0 ? name : `${name}WithBody`,
        summary,
        ...(method === "GET"
          ? { parameters: parametersOf(schema) }
          : { requestBody: { content: json(schema) } }),
        responses: responses(summary, json(REPLIES[name])),
      },
    ];
    return [REST_PREFIX + path, Object.fromEntries(methods.map(describe))];
  });
  const events = "`context-updated` and `warning` events";
  return {
    openapi: "3.1.0",
    info: { title: "repobrief", version: packageManifest().version },
    // The routes are relative to this document, so the URL holds wherever the handler is mounted.
    servers: [{ url: "." }],
    security: [{ bearer: [] }],
    paths: {
      ...Object.fromEntries(paths),
      [`${REST_PREFIX}events`]: plainRoute("events", events, "text/event-stream", {
        parameters: parametersOf(NO_OPTIONS),
      }),
      "/healthz": plainRoute("health", "Whether the server is up", "application/json", { security: [] }),
      "/metrics": plainRoute("prometheus", "Metrics in Prometheus's text format", "text/plain"),
      "/openapi.json": plainRoute("openapi", "This document", "application/json"),
    },
    components: {
      securitySchemes: { bearer: { type: "http", scheme: "bearer" } },
      responses: { Error: { description: "The cause, and the next step", content: json(ERROR) } },
    },
  };
}
