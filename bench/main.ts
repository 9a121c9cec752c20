import { appendFileSync, cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { resolveFolder } from "../src/config/real-path.js";
import { messageOf } from "../src/core/errors.js";
import type { FileMap, FileNode } from "../src/index.js";
import { formatNumber } from "../src/text/wording.js";
import { measureCommands } from "./commands.js";
import { measureInProcess } from "./in-process.js";
import { chooseEditable, type Editable } from "./live/edits.js";
import { measureHealth, measureSaves, SAVES } from "./live/latency.js";
import { Server } from "./live/server.js";
import { soak } from "./live/soak.js";
import { type Row, runCommand } from "./measure.js";
import { generatedPaths, measureDiff } from "./merkle.js";

/** Files younger than this are hashed on every run, which a repository in use seldom is. */
const SETTLE_MS = 3000;

const PARTS = ["commands", "server", "soak"];
const SOAKED_FILES = 1600;

interface Plan {
  scratch: string;
  /** Holds the copy and the server's index, which a later run may use again. */
  work: string;
  parts: readonly string[];
  edits: number;
}

function filesIn(nodes: readonly FileNode[]): FileNode[] {
  return nodes.flatMap((node) => (node.children ? filesIn(node.children) : node));
}

function print(rows: readonly Row[]): void {
  for (const { name, value, unit, note = "" } of rows) {
    const figure = value < 10 ? value.toFixed(2) : formatNumber(value);
    console.log(`${name.padEnd(34)}${figure.padStart(9)} ${unit}  ${note}`.trimEnd());
  }
}

/** It edits files, so it works on a copy. */
async function copyOf(folder: string, work: string): Promise<string> {
  const root = join(work, "workspace");
  if (existsSync(root)) return resolveFolder(root);
  cpSync(folder, root, {
    recursive: true,
    verbatimSymlinks: true,
    filter: (path) => path === folder || basename(path) !== "node_modules",
  });
  await setTimeout(SETTLE_MS);
  return resolveFolder(root);
}

async function measureWithoutServer(root: string, home: string, files: readonly FileNode[]): Promise<void> {
  const sources = files.filter(({ path }) => /\.(tsx?|js|py|rs|go|java)$/.test(path));
  const bySize = (sources.length > 0 ? sources : files).toSorted((a, b) => a.size - b.size);
  const edited = bySize[Math.floor(bySize.length / 2)];
  if (!edited) throw new Error(`${root} has no files to index.`);
  const edit = (): void => appendFileSync(join(root, edited.path), "\n");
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

async function benchmark(folder: string, { scratch, work, parts, edits }: Plan): Promise<void> {
  const root = await copyOf(folder, work);
  const map: FileMap = JSON.parse(
    runCommand(join(scratch, "other-home"), ["tree", "--json", "-C", root]).stdout,
  );
  const files = filesIn(map.structure);
  console.log(
    `${folder}: ${formatNumber(files.length)} text files, ${(map.sizeBytes / 1024 ** 2).toFixed(1)} MB`,
  );
  console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
  if (parts.includes("commands")) await measureWithoutServer(root, join(scratch, "home"), files);
  if (!parts.includes("server") && !parts.includes("soak")) return;

  const editable = (count: number): Editable[] =>
    chooseEditable(
      root,
      files.map(({ path }) => path),
      count,
    );
  const home = join(work, "server-home");
  const server = await Server.start(root, home);
  try {
    print(await measureHealth(server));
    if (parts.includes("server")) print(await measureSaves(server, root, editable(SAVES)));
    if (!parts.includes("soak")) return;
    const { lines, isSound } = await soak({
      server,
      root,
      home,
      scratch,
      files: editable(SOAKED_FILES),
      edits,
    });
    console.log(`\n${lines.join("\n")}`);
    if (!isSound) process.exitCode = 1;
  } finally {
    await server.stop();
  }
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "repobrief-bench-")));
try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      only: { type: "string" },
      work: { type: "string" },
      edits: { type: "string", default: "10000" },
    },
  });
  const [parts, edits] = [values.only?.split(",") ?? PARTS, Number(values.edits)];
  if (!parts.every((part) => PARTS.includes(part)) || !(edits >= 100))
    throw new Error("An option has a wrong value.");
  // npm runs scripts in the package's folder, and says where it was called from.
  const located = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);
  await benchmark(resolveFolder(located(positionals[0] ?? ".")), {
    scratch,
    work: located(values.work ?? scratch),
    parts,
    edits,
  });
} catch (error) {
  console.error(
    `${messageOf(error)}\nUsage: npm run bench -- FOLDER [--only ${PARTS}] [--edits 10000] [--work DIR]`,
  );
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
