import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { packageFile } from "../src/core/package-files.js";

interface Program {
  entry: string;
  output: string;
  format: "esm" | "cjs" | "script";
}

/**
 * Each program's entry module and its bundle. Every bundle is two folders deep, which `packageFile` relies on. Node
 * runs `esm` and `cjs` bundles directly, and starts `cjs` sooner. A `script` is run by `loadBundle`.
 */
const PROGRAMS: readonly Program[] = [
  { entry: "cli/main", output: "cli/main.js", format: "cjs" },
  { entry: "cli/bundle", output: "bundle/command.cjs", format: "script" },
  { entry: "cli/service-main", output: "bundle/service.cjs", format: "cjs" },
  { entry: "mcp/sdk", output: "bundle/mcp-sdk.cjs", format: "cjs" },
  { entry: "daemon/main", output: "daemon/main.js", format: "esm" },
  { entry: "indexer/analysis-thread", output: "indexer/analysis-thread.js", format: "esm" },
];
/** These packages are not bundled, because they load files relative to their own, or are large and seldom needed. */
const EXTERNAL = ["web-tree-sitter", "rregex", "undici", "onnxruntime-node", "tinyclip", "open"];
/** The MCP SDK bundles these packages without their licence notices, so we add those. */
const INSIDE_MCP_SDK = [
  "ajv",
  "ajv-formats",
  "content-type",
  "fast-deep-equal",
  "fast-uri",
  "json-schema-traverse",
];
/**
 * CommonJS has no `import.meta`. Its users need only some file two folders deep, and `createRequire` also accepts a
 * path.
 */
const IMPORT_META = { "import.meta.url": "__filename", "import.meta.dirname": "__dirname" };
const FORMATS: Record<Program["format"], BuildOptions> = {
  esm: {
    format: "esm",
    // Bundled CommonJS packages load Node's own modules with `require`.
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  },
  cjs: { format: "cjs", define: IMPORT_META },
  script: {
    format: "cjs",
    banner: { js: '(function (module, require, __filename, __dirname, importModule) { "use strict";' },
    footer: { js: "})" },
    define: IMPORT_META,
  },
};

/**
 * Replaces the programs in `dist/` with bundles. Node takes longer to find their hundreds of modules than to run them.
 */
export async function buildBundles(): Promise<void> {
  const bundles = await Promise.all(PROGRAMS.map(bundle));
  mkdirSync(packageFile("dist/bundle"), { recursive: true });
  for (const { file, text } of bundles) writeFileSync(file, text);
  writeFileSync(packageFile("dist/cli/package.json"), '{ "type": "commonjs" }\n');
  const inputs = bundles.flatMap((each) => each.inputs);
  const folders = inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  folders.push(...INSIDE_MCP_SDK.map((name) => `node_modules/${name}`));
  writeFileSync(packageFile("dist/bundle/LICENSE"), [...new Set(folders)].sort().map(noticeOf).join("\n\n"));
}

/** Bundles a program into one file. A dynamically imported module still runs only when it is imported. */
async function bundle({
  entry,
  output,
  format,
}: Program): Promise<{ file: string; text: string; inputs: string[] }> {
  const { metafile, outputFiles } = await build({
    ...FORMATS[format],
    absWorkingDir: packageFile(""),
    entryPoints: [`dist/${entry}.js`],
    write: false,
    bundle: true,
    platform: "node",
    target: "node20",
    external: EXTERNAL,
    // ES modules are preferred, because a UMD build makes `require` calls that esbuild cannot follow.
    mainFields: ["module", "main"],
    // Names are not minified, so that stack traces and profiles stay readable.
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: "none",
    metafile: true,
  });
  const text = outputFiles[0]?.text ?? "";
  const file = packageFile(`dist/${output}`);
  return { file, text: format === "script" ? asScript(text) : text, inputs: Object.keys(metafile.inputs) };
}

/**
 * Escapes a script to ASCII, so that it can be read as Latin-1, which is fastest, and routes its dynamic imports
 * through its loader.
 */
function asScript(text: string): string {
  const lateImport = new RegExp(`\\bimport\\((?=\\s*"(node:|${EXTERNAL.join("|")}))`, "g");
  return text
    .replace(lateImport, "importModule(")
    .replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function noticeOf(folder: string): string {
  const file = readdirSync(packageFile(folder)).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${folder} has no licence file, so it cannot be bundled.`);
  return `The licence of ${folder.replace(/^.*node_modules\//, "")}:\n\n${readFileSync(join(packageFile(folder), file), "utf8")}`;
}
