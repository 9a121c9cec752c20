// Runs the tests of some areas, after an incremental build and without coverage.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { packageFile } from "../src/core/package-files.js";

const args = process.argv.slice(2);
const firstFlag = args.findIndex((arg) => arg.startsWith("-"));
const [areas, flags] = firstFlag < 0 ? [args, []] : [args.slice(0, firstFlag), args.slice(firstFlag)];

const testFiles = readdirSync(packageFile("tests"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".test.ts"))
  .map((file) => file.replaceAll("\\", "/"));
const unknown = areas.find((area) => filesOf(area).length === 0);
if (areas.length === 0 || unknown !== undefined) {
  const folders = new Set(testFiles.map((file) => file.split("/")[0]));
  if (unknown !== undefined) console.error(`No folder or file of tests/ is named "${unknown}".`);
  console.error("Usage: npm run test:area -- AREA... [Vitest's flags]");
  console.error(`An area is a file, such as graph/refs, or a folder: ${[...folders].sort().join(", ")}.`);
  process.exit(2);
}

const files = areas.flatMap(filesOf);
// Integration tests use the package and the web page as they are shipped.
const needsFullBuild = files.some((file) => file.startsWith("tests/integration/"));
run("--import", "tsx", "scripts/build.ts", ...(needsFullBuild ? [] : ["--incremental"]));
// The cache spares Vitest from compiling all of `src/` again on each run.
run("node_modules/vitest/vitest.mjs", "run", ...files, "--experimental.fsModuleCache", ...flags);

/** `tests/` and `.test.ts` may be typed or left out. */
function filesOf(area: string): string[] {
  const name = area.replace(/^(\.\/)?tests\/|\.test\.ts$|\/$/g, "");
  return testFiles
    .filter((file) => file === `${name}.test.ts` || file.startsWith(`${name}/`))
    .map((file) => `tests/${file}`);
}

function run(...nodeArgs: string[]): void {
  const { status, error } = spawnSync(process.execPath, nodeArgs, { cwd: packageFile(""), stdio: "inherit" });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}
