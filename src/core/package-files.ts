import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** Returns the absolute path of a file in this package. It works from both `src/` and `dist/`. */
export function packageFile(path: string): string {
  // Parsing a URL slows start-up, but some test runners do not provide `import.meta.dirname`.
  return join(import.meta.dirname ?? dirname(fileURLToPath(import.meta.url)), "../../", path);
}

export function packageManifest(): { version: string; description: string } {
  return JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
}
