#!/usr/bin/env node
// The command's entry point. It is bundled by itself and loads very little, because the resident process answers most
// commands.
import { fstatSync } from "node:fs";
import { mayStartProcess } from "../config/background.js";
import { defaultHome } from "../config/places.js";
import { codeOf } from "../core/errors.js";
import { type Absence, ask } from "../daemon/client.js";
import { readNote } from "../daemon/note.js";
import type { CommandResult, Update } from "../daemon/protocol.js";
import { currentSetup } from "../daemon/setup.js";
import { loadBundle } from "./code-cache.js";
import { commandNameIn, isPortable } from "./command-name.js";
import { processStreams } from "./process-streams.js";
import { keepHeapSmall, limitHeapOnceLarge, optimiseLater } from "./v8-flags.js";

const args = process.argv.slice(2);
const name = commandNameIn(args);
let failureCode = 1;
let isWatchingOutput = false;

async function main(): Promise<number> {
  const result = isPortable(name) && mayStartProcess() ? await askResident() : undefined;
  watchOutput();
  if (typeof result !== "object") return runHere(result);
  failureCode = result.failureCode;
  const streams = processStreams();
  for (const [stream, text] of result.writes) streams[stream].write(text);
  return result.exitCode;
}

function watchOutput(): void {
  if (isWatchingOutput) return;
  isWatchingOutput = true;
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error) => {
      // The reader has closed the pipe because it has enough, as `head` does.
      if (codeOf(error) === "EPIPE") return;
      if (stream === process.stdout)
        process.stderr.write(`error: Cannot write the output: ${error.message}\n`);
      process.exit(failureCode);
    });
  }
}

/** Returns undefined if the resident process is running but leaves this command to its client. */
async function askResident(): Promise<CommandResult | Absence | undefined> {
  const note = readNote(defaultHome());
  if (!note) return "none";
  const setup = currentSetup();
  const { TERM, NO_COLOR, REPOBRIEF_DEBUG } = process.env;
  // Creating `process.stderr` takes time, so it is skipped for a pipe or a file, which cannot be a terminal.
  const { isTTY = false, columns } = fstatSync(2).isCharacterDevice() ? process.stderr : {};
  const line = { args, cwd: setup.cwd, stderr: { isTTY, columns }, env: { TERM, NO_COLOR, REPOBRIEF_DEBUG } };
  const onUpdate = (update: Update): void => {
    // Creating the streams takes time, so it is done at the greeting, while the resident process works.
    watchOutput();
    if (update.stderr) process.stderr.write(update.stderr);
  };
  const answer = await ask(note, { type: "command", line, setup }, { onUpdate });
  return typeof answer === "string" ? answer : ((answer.reply as CommandResult | null) ?? undefined);
}

async function runHere(absence: Absence | undefined): Promise<number> {
  // `serve` uses no code cache: it starts only once, and a server for the team index must write nothing to the home.
  const bundle = loadBundle(name === "serve" ? undefined : (name ?? "help"));
  if (name === "serve") keepHeapSmall();
  const restoreFlags = name === "serve" ? undefined : optimiseLater(bundle.exports.isDoingBulkWork);
  const heapFlag = limitHeapOnceLarge();
  const exitCode = await bundle.exports.runCli(args, processStreams(), {
    absence,
    onStart(command) {
      failureCode = command.failureCode ?? 1;
    },
  });
  if (exitCode === 0 && !heapFlag.isSet && !bundle.isCached) {
    restoreFlags?.();
    bundle.saveCode();
  }
  return exitCode;
}

/** Exits as soon as the output is written, which skips Node's teardown of its heap and threads. */
function exitWhenWritten(exitCode: number): void {
  process.exitCode = exitCode;
  const isWritten = (stream: NodeJS.WriteStream): boolean => stream.writableLength === 0 && !stream.errored;
  if (isWritten(process.stdout) && isWritten(process.stderr)) process.exit();
}

void main().then(exitWhenWritten);
