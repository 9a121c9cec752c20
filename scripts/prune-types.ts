import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { packageFile } from "../src/core/package-files.js";

/** Deletes the declaration files that no entry point reaches. They would be a third of the installed files. */
export function pruneTypes(tsc: string): void {
  const { exports }: { exports: Record<string, { types?: string }> } = JSON.parse(
    readFileSync(packageFile("package.json"), "utf8"),
  );
  const entries = Object.values(exports).flatMap(({ types }) => (types ? [packageFile(types)] : []));
  const flags = ["--ignoreConfig", "--listFilesOnly", "--module", "nodenext"];
  const listed = execFileSync(process.execPath, [tsc, ...flags, ...entries], { encoding: "utf8" });
  const needed = new Set(listed.split(/\r?\n/).map((file) => resolve(file)));
  for (const name of readdirSync(packageFile("dist"), { recursive: true, encoding: "utf8" })) {
    const file = resolve(packageFile("dist"), name);
    if (name.endsWith(".d.ts") && !needed.has(file)) rmSync(file);
  }
}
