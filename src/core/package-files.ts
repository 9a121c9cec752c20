import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The path of a file that ships in this package. It resolves alike from `src/` and from `dist/`. */
export function packageFile(path: string): string {
  // Parsing a URL slows the start, but some test runners give nothing else.
  return join(import.meta.dirname ?? dirname(fileURLToPath(import.meta.url)), "../../", path);
}

export function packageManifest(): { version: string; description: string } {
  return JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
}
