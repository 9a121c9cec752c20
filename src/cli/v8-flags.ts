// Setting a flag invalidates V8's cached code, including Node's own. A command therefore sets flags late, and saves its
// code only under the defaults.

const LARGE_PROCESS_BYTES = 200e6;
/** After this long, Node's own modules are loaded. */
const LOADED_MS = 50;
/** A command that has run for either of these times is likely to run much longer. */
const LONG = { cpuMicroseconds: 3e6, seconds: 30 };
const CHECK_MS = 250;

function setFlags(flags: string): void {
  process.getBuiltinModule("node:v8").setFlagsFromString(flags);
}

/**
 * Makes V8 optimise only the hottest code at first. Otherwise a third of a short command's CPU time goes to optimising.
 * The returned function restores the defaults, which suit a long indexing run.
 */
export function optimiseLater(): () => void {
  // This was measured only on Node 20, and later versions complain about the first flag.
  if (!process.versions.v8.startsWith("11.3.")) return () => undefined;
  const start = setTimeout(
    setFlags,
    LOADED_MS,
    "--interrupt-budget=1000000 --wasm-tiering-budget=30000000",
  ).unref();
  const check = setInterval(() => {
    if (process.cpuUsage().user > LONG.cpuMicroseconds || process.uptime() > LONG.seconds) restore();
  }, CHECK_MS).unref();
  const restore = (): void => {
    clearTimeout(start);
    clearInterval(check);
    setFlags("--interrupt-budget=67584 --wasm-tiering-budget=1800000");
  };
  return restore;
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
    setFlags("--heap-growing-percent=50");
    flag.isSet = true;
  }, 1000).unref();
  return flag;
}
