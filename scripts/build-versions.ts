import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { packageFile } from "../src/core/package-files.js";
import { sha256 } from "../src/core/sha256.js";
import { type CodeVersions, VERSIONS_FILE } from "../src/indexer/code-versions.js";

/** For each kind of derived data, the modules that produce it. Everything that they import is hashed too. */
const MAKERS = {
  scan: ["service/open-workspace"],
  paths: ["service/context-service"],
  segments: ["indexer/analyse", "indexer/segment-writer", "indexer/source"],
  vectors: ["indexer/vectors/segment-writer", "indexer/vectors/chunk-texts", "indexer/source"],
  graph: ["indexer/graph-index", "indexer/link-memory"],
  history: ["indexer/history"],
};

/** Most derived data depends on outlines, so the grammars' versions are hashed too. */
const GRAMMARS = "dist/grammars/versions.json";

/**
 * These versions are part of keys in the shared cache and the team index. They should seldom change, so only the listed
 * modules are hashed.
 */
const LISTED = {
  text: ["text/decode", "text/lines", "text/trigram-filter"],
  terms: [
    "core/hash",
    "text/terms",
    "text/item-counts",
    "text/word-tally",
    "indexer/document-terms",
    "snapshot/postings/term-ids",
  ],
  secrets: [
    "secrets/secrets",
    "secrets/patterns",
    "secrets/values",
    "secrets/private-key-pattern",
    "secrets/pair-patterns",
    "secrets/marker",
  ],
  tokens: ["tokens/fitted/count", "tokens/fitted/features", "tokens/fitted/scripts", "tokens/fitted/weights"],
};

/** Hashes the code behind stored data, so that nobody can forget to raise a version. This must run before bundling. */
export async function buildVersions(): Promise<void> {
  const versions: Partial<CodeVersions> = {};
  for (const [kind, modules] of Object.entries(LISTED))
    Object.assign(versions, { [kind]: hashOf(modules.map(fileOf)) });
  for (const [kind, modules] of Object.entries(MAKERS))
    Object.assign(versions, { [kind]: hashOf([GRAMMARS, ...(await importedBy(modules.map(fileOf)))]) });
  writeFileSync(VERSIONS_FILE, `${JSON.stringify(versions, null, 2)}\n`);
}

function fileOf(module: string): string {
  return `dist/${module}.js`;
}

async function importedBy(entryPoints: string[]): Promise<string[]> {
  const { metafile } = await build({
    absWorkingDir: packageFile(""),
    entryPoints,
    outdir: "unused",
    write: false,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
    metafile: true,
  });
  return Object.keys(metafile.inputs).sort();
}

function hashOf(files: readonly string[]): string {
  return sha256(files.map((file) => readFileSync(packageFile(file))).join("")).slice(0, 8);
}
