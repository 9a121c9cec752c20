import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { repository, tempFolder } from "../../support/workspace.js";
import { MAIN } from "../programs.js";

/** Modules that import and call one another. Each edition changes, adds and drops a share of them. */
export function modules(count: number, edition = 0) {
  const one = (index: number) => {
    const [own, next] = [`${index}_${index % 3 === 0 ? edition : 0}`, (index + 1) % count];
    const body = (step: number) =>
      `def step_${own}_${step}(order):\n    """Prices the order ${own}."""\n    return entry_${next}(order) + ${step}\n\n`;
    const steps = Array.from({ length: 12 }, (_, step) => body(step)).join("");
    const head = `from shop.part_${next} import entry_${next}\n\ndef entry_${index}(order):\n    return step_${own}_0(order)\n\n`;
    return [`shop/part_${index}.py`, head + steps];
  };
  return {
    ...Object.fromEntries(Array.from({ length: count }, (_, index) => one(index))),
    [`shop/edition_${edition}.py`]: `from shop.part_0 import entry_0\n\ndef edition():\n    return entry_0(${edition})\n`,
  };
}

export function shop(count = 60) {
  return repository().commit(modules(count));
}

export const PACK = ["pack", "--task", "how entry_7 prices an order", "--budget", "2k", "--quiet"];

interface Options {
  home?: string;
  env?: Record<string, string>;
  /** A program, and its arguments, that runs Node. */
  through?: string[];
  input?: string | Buffer;
}

export function start(
  root: string,
  args: string[],
  { home = tempFolder(), env, through = [], input }: Options,
) {
  const [program, ...rest] = [...through, process.execPath, MAIN, "-C", root, ...args];
  const child = spawn(program, rest, { env: { ...process.env, REPOBRIEF_HOME: home, ...env } });
  // A command that refuses its input need not read all of it.
  child.stdin.on("error", (error) => {
    if (error.code !== "EPIPE") throw error;
  });
  child.stdin.end(input);
  const ended = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]).then(
    ([[code, signal], stdout, stderr]) => ({ code: code ?? signal, stdout, stderr }),
  );
  return { child, ended };
}

/** Runs the built command. `code` is its exit code, or the signal that ended it. */
export function command(root: string, args: string[], options: Options = {}) {
  return start(root, args, options).ended;
}

export function linesOf(output: string) {
  return output.split("\n").filter(Boolean);
}
