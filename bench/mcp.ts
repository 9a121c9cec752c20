// What a warm MCP call costs over the same call of the library: `npm run bench:mcp -- REPOSITORY QUESTIONS`.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { required } from "../src/core/collections.js";
import { packageFile } from "../src/core/package-files.js";
import { stopResident } from "../src/daemon/control.js";
import { median } from "./measure.js";
import { percentile } from "./retrieval/averages.js";

type Input = Record<string, unknown>;

const ROUNDS = 3;
/** The first calls are not measured, because V8's compiler threads still take cores from both sides. */
const WARM_UP_CALLS = 300;
/** Lets the writes that follow a reply end, so that they do not slow the other side. */
const PAUSE_MS = 20;

const [named, questionsFile] = process.argv.slice(2);
if (!named || !questionsFile) throw new Error("Give a repository and a file of bench/questions/.");
const [workspace, home] = [resolve(named), mkdtempSync(join(tmpdir(), "repobrief-bench-"))];
const questions = readFileSync(questionsFile, "utf8").trim().split("\n");
const built = (path: string): string => pathToFileURL(packageFile(`dist/${path}`)).href;
const { ContextService }: typeof import("../src/index.js") = await import(built("index.js"));
const { TOOLS }: typeof import("../src/mcp/tools.js") = await import(built("mcp/tools.js"));
const service = new ContextService({ roots: [workspace], home });
const client = new Client({ name: "bench", version: "1" }, { versionNegotiation: { mode: "auto" } });

/** Runs the tool directly against a service in this process. */
async function byLibrary(name: string, input: Input): Promise<void> {
  const tool = required(TOOLS.get(name), name);
  const budget = tool.defaultBudget;
  await tool.run(input, { service, workspace, budget, common: { useWorkingSet: false }, options: {} });
}

async function byMcp(name: string, input: Input): Promise<void> {
  const { isError, content } = await client.callTool({ name, arguments: input });
  if (isError) throw new Error(`${name} failed: ${JSON.stringify(content)}`);
}

async function timed(call: typeof byMcp, name: string, input: Input): Promise<number> {
  await setTimeout(PAUSE_MS);
  const start = performance.now();
  await call(name, input);
  return performance.now() - start;
}

/** The sides take turns at going first. */
async function compare(name: string, inputs: readonly Input[]): Promise<string> {
  const pairs: { library: number; mcp: number }[] = [];
  for (const call of [byLibrary, byMcp])
    for (let at = 0; at < WARM_UP_CALLS; at++) await call(name, inputs[at % inputs.length] ?? {});
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, input] of inputs.entries()) {
      const early = (at + round) % 2 === 0 ? await timed(byMcp, name, input) : undefined;
      const library = await timed(byLibrary, name, input);
      const mcp = early ?? (await timed(byMcp, name, input));
      pairs.push({ library, mcp });
    }
  }
  const extra = pairs.map(({ library, mcp }) => mcp - library);
  const figures = [
    median(pairs.map(({ library }) => library)),
    median(pairs.map(({ mcp }) => mcp)),
    median(extra),
    percentile(extra, 0.9),
  ];
  return `| ${[name, pairs.length, ...figures.map((ms) => ms.toFixed(1))].join(" | ")} |`;
}

try {
  await service.index(workspace);
  const targets: string[] = [];
  for (const query of questions) {
    const [best] = (await service.search(workspace, { query })).results;
    if (best) targets.push(`${best.path}:${best.startLine}-${best.endLine}`);
  }
  const env = { ...process.env, REPOBRIEF_HOME: home, REPOBRIEF_BACKGROUND: "on" };
  const args = [packageFile("dist/cli/main.js"), "mcp", workspace];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));
  console.log("| Tool | Calls | Library, ms | MCP, ms | Median of the differences | 90th percentile |");
  console.log("| --- | ---: | ---: | ---: | ---: | ---: |");
  const inputs: Record<string, Input[]> = {
    search: questions.map((query) => ({ query })),
    pack: questions.map((task) => ({ task })),
    show: targets.map((target) => ({ targets: [target] })),
    trace: targets.map((from) => ({ from })),
  };
  for (const [name, each] of Object.entries(inputs)) console.log(await compare(name, each));
} finally {
  await client.close();
  await service.close();
  await stopResident(home);
  rmSync(home, { recursive: true, force: true });
}
