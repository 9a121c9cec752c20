import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { basename, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { resolveFolder } from "../src/config/real-path.js";
import { messageOf } from "../src/core/errors.js";
import type { FileMap, FileNode } from "../src/index.js";
import { formatNumber } from "../src/text/wording.js";
import { measureCommands, type Subject } from "./commands.js";
import { chartOf, describePair, pairsAmong } from "./comparison.js";
import { measureInProcess } from "./in-process.js";
import { chooseEditable } from "./live/edits.js";
import { measureHealth, measureSaves, SAVES } from "./live/latency.js";
import { measureIdle, measureRequests } from "./live/requests.js";
import { Server } from "./live/server.js";
import { soak } from "./live/soak.js";
import { type Row, runCommand } from "./measure.js";
import { generatedPaths, measureDiff } from "./merkle.js";
import { measurePeers, PEERS } from "./peers.js";
import { toPath } from "./retrieval/options.js";
import { measureStages } from "./stages.js";

/** Files younger than this are hashed on every run, which a repository in use seldom is. */
const SETTLE_MS = 3000;

const SERVER_PARTS = ["requests", "saves", "idle", "soak"];
const PARTS = ["commands", "stages", "peers", ...SERVER_PARTS];
const SOAKED_FILES = 1600;
const USAGE = `Usage: npm run bench -- FOLDER [--only ${PARTS}] [--peers ${PEERS}]
  [--literal TEXT] [--edits 10000] [--work DIR] [--chart FILE]`;

interface Plan {
  scratch: string;
  /** Holds the copy and its index, which a later run may use again. */
  work: string;
  parts: readonly string[];
  peers: readonly string[];
  literal: string;
  edits: number;
}

const measured: Row[] = [];

async function report(rows: Iterable<Row> | AsyncIterable<Row>): Promise<void> {
  for await (const row of rows) {
    const { name, value, unit, note = "" } = row;
    const figure = value < 10 ? value.toFixed(2) : formatNumber(value);
    console.log(`${name.padEnd(34)}${figure.padStart(9)} ${unit}  ${note}`.trimEnd());
    measured.push(row);
  }
}

function filesIn(nodes: readonly FileNode[]): FileNode[] {
  return nodes.flatMap((node) => (node.children ? filesIn(node.children) : node));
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

async function benchmark(folder: string, plan: Plan): Promise<void> {
  const { scratch, work, parts } = plan;
  const [root, home] = [await copyOf(folder, work), join(work, "home")];
  const map: FileMap = JSON.parse(
    runCommand(join(scratch, "other-home"), ["tree", "--json", "-C", root]).stdout,
  );
  const files = filesIn(map.structure);
  console.log(
    `${folder}: ${formatNumber(files.length)} text files, ${(map.sizeBytes / 1024 ** 2).toFixed(1)} MB`,
  );
  console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);

  const sources = files.filter(({ path }) => /\.(tsx?|js|py|rs|go|java)$/.test(path));
  const bySize = (sources.length > 0 ? sources : files).toSorted((a, b) => a.size - b.size);
  const edited = bySize[Math.floor(bySize.length / 2)];
  if (!edited) throw new Error(`${root} has no files to index.`);
  const subject = { root, home, scratch, edit: (): void => appendFileSync(join(root, edited.path), "\n") };
  if (parts.includes("commands")) {
    rmSync(home, { recursive: true, force: true });
    await report(measureCommands(subject));
    await report(await measureInProcess(root, home));
    await report([await measureDiff("Merkle diff, generated tree", generatedPaths(100_000))]);
  }
  if (parts.includes("peers")) await report(measurePeers(subject, plan.peers, plan.literal));
  if (parts.includes("stages")) await report(await measureStages(root, files));
  if (parts.some((part) => SERVER_PARTS.includes(part)))
    await measureServer(
      subject,
      files.map(({ path }) => path),
      plan,
    );
}

async function measureServer(
  { root, home, scratch }: Subject,
  paths: readonly string[],
  { parts, literal, edits }: Plan,
): Promise<void> {
  const server = await Server.start(root, home);
  try {
    await report(await measureHealth(server));
    if (parts.includes("requests")) await report(measureRequests(server, paths, literal));
    if (parts.includes("saves"))
      await report(await measureSaves(server, root, chooseEditable(root, paths, SAVES)));
    if (parts.includes("idle")) await report(await measureIdle(server));
    if (!parts.includes("soak")) return;
    const files = chooseEditable(root, paths, SOAKED_FILES);
    const { lines, isSound } = await soak({ server, root, home, scratch, files, edits });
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
      peers: { type: "string" },
      literal: { type: "string", default: "errServerClosedIdle" },
      work: { type: "string" },
      chart: { type: "string" },
      edits: { type: "string", default: "10000" },
    },
  });
  const [parts, peers, edits] = [
    values.only?.split(",") ?? PARTS,
    values.peers?.split(",") ?? PEERS,
    Number(values.edits),
  ];
  if (
    !parts.every((part) => PARTS.includes(part)) ||
    !peers.every((peer) => PEERS.includes(peer)) ||
    !(edits >= 100)
  )
    throw new Error("An option has a wrong value.");
  const plan = {
    scratch,
    work: toPath(values.work ?? scratch),
    parts,
    peers,
    literal: values.literal,
    edits,
  };
  await benchmark(resolveFolder(toPath(positionals[0] ?? ".")), plan);
  const pairs = pairsAmong(measured);
  if (pairs.length > 0) console.log(`\n${pairs.map(describePair).join("\n")}`);
  if (values.chart) writeFileSync(toPath(values.chart), chartOf(pairs));
} catch (error) {
  console.error(`${messageOf(error)}\n${USAGE}`);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
