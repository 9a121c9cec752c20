import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { packageFile } from "../src/core/package-files.js";

/** Each is two folders deep, as are the shared parts, which `packageFile` relies on. */
const PROGRAMS = [
  "cli/main",
  "indexer/analysis-thread",
  "store/writer-thread",
  "relay/thread-main",
  "service/background-main",
];
/** These find files beside their own, or are large and seldom needed. */
const EXTERNAL = [
  "web-tree-sitter",
  "rregex",
  "undici",
  "onnxruntime-node",
  "tinyclip",
  "@huggingface/tokenizers",
];
/** For CommonJS packages, which ask for Node's own modules by it. */
const REQUIRE =
  'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);';

/** Replaces the programs in `dist/` by bundles. Node takes longer to find their hundreds of modules than to run them. */
export async function buildBundles(): Promise<void> {
  const { metafile } = await build({
    absWorkingDir: packageFile(""),
    entryPoints: PROGRAMS.map((name) => `dist/${name}.js`),
    outdir: "dist",
    outbase: "dist",
    chunkNames: "bundle/[name]-[hash]",
    allowOverwrite: true,
    bundle: true,
    splitting: true,
    // Bundling turns constants into variables, which slows inner loops unless their values are written in.
    minifySyntax: true,
    format: "esm",
    platform: "node",
    target: "node20",
    external: EXTERNAL,
    // A package's UMD build makes `require` calls that cannot be followed.
    mainFields: ["module", "main"],
    banner: { js: REQUIRE },
    metafile: true,
  });
  const folders = Object.keys(metafile.inputs).flatMap(
    (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
  );
  writeFileSync(packageFile("dist/bundle/LICENSE"), [...new Set(folders)].sort().map(noticeOf).join("\n\n"));
}

function noticeOf(folder: string): string {
  const file = readdirSync(packageFile(folder)).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${folder} has no licence file, so it cannot be bundled.`);
  return `The licence of ${folder.replace(/^.*node_modules\//, "")}:\n\n${readFileSync(join(packageFile(folder), file), "utf8")}`;
}
