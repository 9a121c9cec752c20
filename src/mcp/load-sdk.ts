import { createRequire } from "node:module";
import { packageFile } from "../core/package-files.js";

type Sdk = typeof import("./sdk.js");

let loaded: Sdk | undefined;

/** Loads the MCP SDK from its own bundle. In the command's bundle, it would slow the start of every command. */
export function loadSdk(): Sdk {
  const file = packageFile("dist/bundle/mcp-sdk.cjs");
  loaded ??= createRequire(file)(file) as Sdk;
  return loaded;
}
