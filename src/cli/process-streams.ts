import { fstatSync } from "node:fs";
import type { Streams } from "./terminal.js";

/** This process's streams, which keep their order when `2>&1` sends both into one pipe. */
export function processStreams(): Streams {
  const { stdout, stderr, env } = process;
  return {
    // Opening stdin takes time, and few commands read it.
    get stdin(): Streams["stdin"] {
      return process.stdin;
    },
    stdout,
    stderr: {
      isTTY: stderr.isTTY,
      get columns(): number {
        return stderr.columns;
      },
      // Node queues each stream separately, so a summary could land in the middle of a result that filled the pipe.
      write: (text) => (stdout.writableLength > 0 && isOnePipe() ? stdout : stderr).write(text),
    },
    env,
  };
}

function isOnePipe(): boolean {
  const [out, err] = [fstatSync(1), fstatSync(2)];
  // On Windows, every pipe has the inode 0.
  return out.ino !== 0 && out.ino === err.ino && out.dev === err.dev;
}
