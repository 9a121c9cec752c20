import { appendFileSync, cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { messageOf } from "../src/core/errors.js";
import type { FileMap, FileNode } from "../src/index.js";
import { resolveFolder } from "../src/service/locations.js";
import { formatNumber } from "../src/text/wording.js";
import { measureCommands } from "./commands.js";
import { measureInProcess } from "./in-process.js";
import { type Row, runCommand } from "./measure.js";
import { generatedPaths, measureDiff } from "./merkle.js";

/** Files younger than this are hashed on every run, which a repository in use seldom is. */
const SETTLE_MS = 3000;

function filesIn(nodes: readonly FileNode[]): FileNode[] {
  return nodes.flatMap((node) => (node.children ? filesIn(node.children) : node));
}

function print(rows: readonly Row[]): void {
  for (const { name, value, unit, note = "" } of rows) {
    const figure = value < 10 ? value.toFixed(2) : formatNumber(value);
    console.log(`${name.padEnd(32)}${figure.padStart(9)} ${unit}  ${note}`.trimEnd());
  }
}

/** Works on a copy, since it edits a file. */
async function benchmark(folder: string, scratch: string): Promise<void> {
  const [root, home] = [join(scratch, "workspace"), join(scratch, "home")];
  cpSync(folder, root, {
    recursive: true,
    verbatimSymlinks: true,
    filter: (path) => path === folder || basename(path) !== "node_modules",
  });
  await setTimeout(SETTLE_MS);

  const map: FileMap = JSON.parse(
    runCommand(join(scratch, "other-home"), ["tree", "--json", "-C", root]).stdout,
  );
  const files = filesIn(map.structure);
  const sources = files.filter(({ path }) => /\.(tsx?|js|py|rs|go|java)$/.test(path));
  const bySize = (sources.length > 0 ? sources : files).toSorted((a, b) => a.size - b.size);
  const edited = bySize[Math.floor(bySize.length / 2)];
  if (!edited) throw new Error(`${folder} has no files to index.`);
  const edit = (): void => appendFileSync(join(root, edited.path), "\n");

  console.log(
    `${folder}: ${formatNumber(files.length)} text files, ${(map.sizeBytes / 1024 ** 2).toFixed(1)} MB`,
  );
  console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
  print(await measureCommands(root, home, edit));
  print(await measureInProcess(root, home, edit));
  print([
    await measureDiff(
      "Merkle diff",
      files.map(({ path }) => path),
    ),
  ]);
  print([await measureDiff("Merkle diff, generated tree", generatedPaths(100_000))]);
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "repobrief-bench-")));
try {
  // npm runs scripts in the package's folder, and says where it was called from.
  await benchmark(resolveFolder(resolve(process.env.INIT_CWD ?? ".", process.argv[2] ?? ".")), scratch);
} catch (error) {
  console.error(`${messageOf(error)}\nUsage: npm run bench -- FOLDER`);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
