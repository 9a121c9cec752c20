import { pathToFileURL } from "node:url";
import { packageFile } from "../src/core/package-files.js";
import type { ContextService, ServiceOptions } from "../src/index.js";

const built: typeof import("../src/index.js") = await import(
  pathToFileURL(packageFile("dist/index.js")).href
);

/** Creates a service from the built package, so that a benchmark measures the code that users run. */
export function builtService(options: ServiceOptions): ContextService {
  return new built.ContextService(options);
}
