import { mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** One run of the command. */
export interface Input {
  args: string[];
  /** The contents by path. A number gives the size of a sparse file. */
  files?: Record<string, string | number>;
  stdin?: string;
}

const times = (count: number, make: (at: number) => string): string[] =>
  Array.from({ length: count }, (_, at) => make(at));
const source = (at: number): string =>
  `export function price${at}(order: Order): number {\n  return order.lines.length * ${at} + price${at >> 1}(order);\n}\n`;
const sources = (count: number, pathOf: (at: number) => string): Record<string, string> =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [pathOf(at), source(at)]));
const words = (count: number): string => times(count, (at) => `price${at % 5000} of order ${at}`).join(" ");

const PACK = ["pack", "--task", "price7 of an order"];
const SMALL = sources(20, (at) => `f${at}.ts`);

/** Inputs that grow. Each is run at the given size, and then at ten times that size. */
export const GROWTH: Record<string, [number, (size: number) => Input]> = {
  "Functions in one file": [
    8000,
    (size) => ({ args: PACK, files: { "a.ts": times(size, source).join("") } }),
  ],
  "Characters in one line": [
    900_000,
    (size) => ({
      args: PACK,
      files: { "a.ts": `export const price7 = "${words(size / 20).slice(0, size)}";\n` },
    }),
  ],
  "Nested blocks": [
    5000,
    (size) => ({
      args: PACK,
      files: { "a.ts": `function price7() ${"{ if (a) ".repeat(size)}b();${"}".repeat(size)}` },
    }),
  ],
  "Nested folders": [100, (size) => ({ args: PACK, files: sources(size, (at) => `${"d/".repeat(at)}a.ts`) })],
  "Files in one folder": [2000, (size) => ({ args: PACK, files: sources(size, (at) => `f${at}.ts`) })],
  "Named paths": [
    1000,
    (size) => ({
      args: ["pack", "--stdin", "-b", "none"],
      files: sources(size, (at) => `d${at % 50}/f${at}.ts`),
      stdin: times(size, (at) => `d${at % 50}/f${at}.ts\n`).join(""),
    }),
  ],
  "Characters in a query": [
    10_000,
    (size) => ({ args: ["search", "-"], files: SMALL, stdin: words(size).slice(0, size) }),
  ],
  "Errors in a tool's output": [
    4000,
    (size) => ({
      args: ["fix"],
      files: SMALL,
      stdin: times(
        size,
        (at) => `f${at % 20}.ts(2,${at}): error TS2304: Cannot find name 'price${at}'.\n`,
      ).join(""),
    }),
  ],
};

/** Inputs past a limit, each with the message that the command must print. `fileLimit` is the limit on files. */
export function excesses(fileLimit: number): Record<string, [RegExp, () => Input]> {
  const beside = (files: Input["files"]): Input => ({ args: PACK, files: { ...SMALL, ...files } });
  const limited = { ".ai/context.yaml": `parsing: { maxWorkspaceFiles: ${fileLimit} }` };
  return {
    "A file of 100 GB": [/too large \(over 10 MB\): trace.txt/, () => beside({ "trace.txt": 100e9 })],
    "A million nested brackets": [
      /nested too deeply: a.ts/,
      () => ({ args: ["index"], files: { ...SMALL, "a.ts": `f(${"[".repeat(1e6)}${"]".repeat(1e6)});` } }),
    ],
    "More files than the limit": [
      /has more than [\d,]+ files/,
      () =>
        beside({
          ...limited,
          ...Object.fromEntries(
            times(fileLimit * 1.1, (at) => `d${at % 1000}/${at}`).map((path) => [path, 0]),
          ),
        }),
    ],
    "A task of 30 MB": [
      /The task is long for this budget/,
      () => ({ args: ["pack", "--task", "-"], files: SMALL, stdin: words(1.2e6) }),
    ],
    "A query of 30 MB": [
      /first and last 50,000 characters/,
      () => ({ args: ["search", "-"], files: SMALL, stdin: words(1.2e6) }),
    ],
    "100 MB of standard input": [
      /more than 32 MB/,
      () => ({ args: ["pack", "--task", "-"], files: SMALL, stdin: "a ".repeat(50e6) }),
    ],
    "100 MB of a tool's output": [
      /from its middle were not read/,
      () => ({ args: ["fix"], files: SMALL, stdin: "Building.\n".repeat(10e6) }),
    ],
    "Settings of 1 GB": [/context.yaml.*64 KB/, () => beside({ ".ai/context.yaml": 1e9 })],
    "An ignore file of 1 GB": [/\.aiignore/, () => beside({ ".aiignore": 1e9 })],
  };
}

export function writeFiles(root: string, files: Input["files"] = {}): void {
  for (const [path, content] of Object.entries(files)) {
    const file = join(root, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === "string" ? content : "");
    if (typeof content === "number" && content > 0) truncateSync(file, content);
  }
}
