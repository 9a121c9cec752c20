import { readFileSync } from "node:fs";
import { packageFile } from "../core/package-files.js";

/** For each kind of derived data, a hash of the code that builds it. Data of another version is rebuilt. */
export type CodeVersions = Record<
  "scan" | "paths" | "segments" | "vectors" | "graph" | "history" | "text" | "terms" | "secrets" | "tokens",
  string
>;

/** This file is written by the build. */
export const VERSIONS_FILE = packageFile("dist/indexer/versions.json");

let versions: CodeVersions | undefined;

export function codeVersion(kind: keyof CodeVersions): string {
  versions ??= JSON.parse(readFileSync(VERSIONS_FILE, "utf8")) as CodeVersions;
  return versions[kind];
}
