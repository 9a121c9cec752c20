import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The path of a file that ships in this package. It resolves alike from `src/` and from `dist/`. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

export function packageManifest(): { version: string; description: string } {
  return JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
}
