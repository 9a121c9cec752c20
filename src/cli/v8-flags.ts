// Setting a flag invalidates V8's cached code, including Node's own. A command therefore sets flags late, and saves its
// code only under the defaults.

import { IS_MEASURED_V8, setV8Flags } from "../core/v8.js";

const LARGE_PROCESS_BYTES = 200e6;
/** After this long, Node's own modules are loaded. */
const LOADED_MS = 50;
/** A command that has run for either of these times is likely to run much longer. A first answer takes less. */
const LONG = { cpuMicroseconds: 8e6, seconds: 30 };
const CHECK_MS = 250;

/** For each flag, its value in a short command, and V8's own. */
const SHORT_COMMAND_FLAGS = [
  // Otherwise a third of the CPU time goes to optimising.
  ["--interrupt-budget=1000000", "--interrupt-budget=67584"],
  ["--wasm-tiering-budget=30000000", "--wasm-tiering-budget=1800000"],
  // Nearly all that is allocated at first stays in use, so early collections free nothing.
  ["--no-incremental-marking-task", "--incremental-marking-task"],
  ["--semi-space-growth-factor=8", "--semi-space-growth-factor=2"],
] as const;

/**
 * Makes V8 optimise only the hottest code at first, and collect later. The defaults, which suit a long run, are
 * restored once `isBulkWork` holds or the returned function is called.
 */
export function optimiseLater(isBulkWork: () => boolean): () => void {
  if (!IS_MEASURED_V8) return () => undefined;
  const start = setTimeout(
    setV8Flags,
    LOADED_MS,
    SHORT_COMMAND_FLAGS.map(([flag]) => flag).join(" "),
  ).unref();
  const check = setInterval(() => {
    if (isBulkWork() || process.cpuUsage().user > LONG.cpuMicroseconds || process.uptime() > LONG.seconds)
      restore();
  }, CHECK_MS).unref();
  const restore = (): void => {
    clearTimeout(start);
    clearInterval(check);
    setV8Flags(SHORT_COMMAND_FLAGS.map(([, usual]) => usual).join(" "));
  };
  return restore;
}

/** For `serve`, which only passes requests on to its child. Its garbage and the optimiser would take up to 25 MB more. */
export function keepHeapSmall(): void {
  if (IS_MEASURED_V8) setV8Flags("--no-opt --heap-growing-percent=30 --semi-space-growth-factor=1");
}

/**
 * Limits the heap's growth once the process is large. Indexing drops many outlines, and by default the heap grows to
 * four times its live size.
 */
export function limitHeapOnceLarge(): { isSet: boolean } {
  const flag = { isSet: false };
  const timer = setInterval(() => {
    if (process.memoryUsage.rss() < LARGE_PROCESS_BYTES) return;
    clearInterval(timer);
    setV8Flags("--heap-growing-percent=50");
    flag.isSet = true;
  }, 1000).unref();
  return flag;
}
