import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { packageFile } from "../src/core/package-files.js";

/** Each is two folders deep, as are the command's parts, which `packageFile` relies on. */
const PROGRAMS = [
  "cli/main",
  "indexer/analysis-thread",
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
  "open",
  "@huggingface/tokenizers",
];
/** For CommonJS packages, which ask for Node's own modules by it. */
const REQUIRE =
  'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);';

/** Replaces the programs in `dist/` by bundles. Node takes longer to find their hundreds of modules than to run them. */
export async function buildBundles(): Promise<void> {
  const inputs = (await Promise.all(PROGRAMS.map(bundle))).flat();
  const folders = inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  writeFileSync(packageFile("dist/bundle/LICENSE"), [...new Set(folders)].sort().map(noticeOf).join("\n\n"));
}

/** By itself, since parts that programs shared would be many and small. Gives the files that went into it. */
async function bundle(program: string): Promise<string[]> {
  const { metafile } = await build({
    absWorkingDir: packageFile(""),
    entryPoints: [`dist/${program}.js`],
    outdir: "dist",
    outbase: "dist",
    chunkNames: "bundle/[name]-[hash]",
    allowOverwrite: true,
    bundle: true,
    // What the command imports late stays apart, so that --help need not read it.
    splitting: program === "cli/main",
    format: "esm",
    platform: "node",
    target: "node20",
    external: EXTERNAL,
    // A package's UMD build makes `require` calls that cannot be followed.
    mainFields: ["module", "main"],
    banner: { js: REQUIRE },
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}

function noticeOf(folder: string): string {
  const file = readdirSync(packageFile(folder)).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${folder} has no licence file, so it cannot be bundled.`);
  return `The licence of ${folder.replace(/^.*node_modules\//, "")}:\n\n${readFileSync(join(packageFile(folder), file), "utf8")}`;
}
