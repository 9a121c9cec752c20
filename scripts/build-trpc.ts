import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { packageFile } from "../src/core/package-files.js";

const PACKAGE = "node_modules/@trpc/server";
const COPY = "dist/trpc";
/** Only this folder uses tRPC. */
const USERS = "dist/http";
const SPECIFIER = /(?<=(?:\bfrom |\bimport[ (])["'])[^"']+(?=["'])/g;

/**
 * Copies the tRPC modules and types that we use into `dist/trpc/`, and rewrites our imports to point there. As a
 * dependency, tRPC would install TypeScript, which it lists as a peer.
 */
export function buildTrpc(): void {
  const { exports } = JSON.parse(readFileSync(packageFile(`${PACKAGE}/package.json`), "utf8"));
  for (const name of readdirSync(packageFile(USERS)).filter((each) => /\.(js|d\.ts)$/.test(each))) {
    const file = packageFile(`${USERS}/${name}`);
    const text = readFileSync(file, "utf8").replace(SPECIFIER, (specifier) => {
      if (!specifier.startsWith("@trpc/server")) return specifier;
      const module = posix.relative("dist", exports[specifier.replace("@trpc/server", ".")].import.default);
      copyWithImports(module, name.endsWith(".d.ts") ? ".d.mts" : ".mjs");
      return posix.relative(USERS, `${COPY}/${module}`);
    });
    writeFileSync(file, text);
  }
  copyFileSync(packageFile(`${PACKAGE}/LICENSE`), packageFile(`${COPY}/LICENSE`));
}

/** Copies a module's code or its types, together with everything that it imports. */
function copyWithImports(module: string, extension: ".mjs" | ".d.mts"): void {
  const path = module.replace(/\.mjs$/, extension);
  const target = packageFile(join(COPY, path));
  if (existsSync(target)) return;
  const text = readFileSync(packageFile(`${PACKAGE}/dist/${path}`), "utf8");
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(target, text.replace(/^\/\/# sourceMappingURL=.*$/m, ""));
  for (const specifier of text.match(SPECIFIER) ?? [])
    if (/^\..*\.mjs$/.test(specifier)) copyWithImports(posix.join(module, "..", specifier), extension);
}
