import { pathToFileURL } from "node:url";
import { packageFile } from "../../src/core/package-files.js";
import type { ContextService, ServiceOptions } from "../../src/index.js";

export const COMMITTER = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"];

const built: typeof import("../../src/index.js") = await import(
  pathToFileURL(packageFile("dist/index.js")).href
);

export function builtService(options: ServiceOptions): ContextService {
  return new built.ContextService(options);
}

/** Asks OpenSearch itself. */
export async function ask<Reply>(url: string, path: string, method = "GET"): Promise<Reply> {
  const response = await fetch(url + path, { method });
  if (!response.ok) throw new Error(`${path} gave ${response.status}: ${await response.text()}`);
  return (await response.json()) as Reply;
}
