// Builds `dist/`. With --incremental it leaves out the type check, and each step whose inputs have not changed.
import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { packageFile } from "../src/core/package-files.js";

/** The build writes this file last and dates it to its own start, so any newer input still has to be built. */
const SETTINGS_SCHEMA = packageFile("dist/context.schema.json");
const TSC = packageFile("node_modules/typescript/bin/tsc");
const INPUTS_OF_EVERY_STEP = ["scripts", "package-lock.json", "tsconfig.json", "tsconfig.build.json"];

const { incremental } = parseArgs({ options: { incremental: { type: "boolean" } } }).values;
const startedAt = new Date();
if (!incremental) rmSync(packageFile("dist"), { recursive: true, force: true });
const builtAt = statSync(SETTINGS_SCHEMA, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// Each step is imported when it runs, since loading its tools takes much of its time.
const hasNewCode = hasChanged("src");
if (hasNewCode) {
  const flags = ["-p", packageFile("tsconfig.build.json"), ...(incremental ? ["--noCheck"] : [])];
  execFileSync(process.execPath, [TSC, ...flags], { stdio: "inherit" });
  const { buildGrammars, buildQueries, GRAMMAR_INPUTS } = await import("./build-grammars.js");
  if (hasChanged(...GRAMMAR_INPUTS)) {
    buildGrammars();
    await buildQueries();
  }
  await (await import("./build-kernels.js")).buildKernels();
  await (await import("./build-versions.js")).buildVersions();
  await (await import("./build-bundles.js")).buildBundles();
  (await import("./build-trpc.js")).buildTrpc();
  chmodSync(packageFile("dist/cli/main.js"), 0o755);
}
if (hasChanged("src/models/neural")) (await import("./build-onnx.js")).buildOnnx();
if (hasChanged("src/store/sqlite-addon.ts")) (await import("./build-sqlite.js")).buildSqlite();
if (hasChanged("src/tokens")) (await import("./build-vocabularies.js")).buildVocabularies();
// The page also imports a few helpers of `src/`. Only integration tests run it, and they get a full build.
if (hasChanged("ui")) await (await import("./build-ui.js")).buildUi();
if (!incremental) (await import("./prune-types.js")).pruneTypes(TSC);
if (hasNewCode) await writeSettingsSchema();
utimesSync(SETTINGS_SCHEMA, startedAt, startedAt);

/** Whether any of these files or folders has changed since the last build. A deletion changes its folder. */
function hasChanged(...inputs: string[]): boolean {
  return [...inputs, ...INPUTS_OF_EVERY_STEP].map(packageFile).some(isNewer);
}

function isNewer(path: string): boolean {
  const stats = statSync(path);
  if (stats.mtimeMs >= builtAt) return true;
  return stats.isDirectory() && readdirSync(path).some((name) => isNewer(join(path, name)));
}

async function writeSettingsSchema(): Promise<void> {
  const { toJSONSchema } = await import("zod");
  const { workspaceSettingsSchema } = await import("../src/config/settings-schema.js");
  const schema = toJSONSchema(workspaceSettingsSchema, { io: "input" });
  writeFileSync(SETTINGS_SCHEMA, JSON.stringify(schema, null, 2));
}
