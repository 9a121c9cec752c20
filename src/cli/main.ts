#!/usr/bin/env node
import { codeOf } from "../core/errors.js";
import { runCli } from "./program.js";

let failureCode: number | undefined;
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error) => {
    // The reader has what it wanted, as `head` does.
    if (codeOf(error) === "EPIPE") return;
    if (stream === process.stdout) process.stderr.write(`error: Cannot write the output: ${error.message}\n`);
    process.exit(failureCode ?? 1);
  });
}

process.exitCode = await runCli(process.argv.slice(2), process, (command) => {
  failureCode = command.failureCode;
  // Linking reads and drops many outlines, and by default the heap grows to four times what is in use.
  process.getBuiltinModule("node:v8").setFlagsFromString("--heap-growing-percent=50");
});
