// Setting a flag voids V8's cached code, Node's own too. So a command sets them late, and saves no code afterwards.

const LARGE_PROCESS_BYTES = 200e6;
/** By then Node's own modules are loaded. */
const LOADED_MS = 50;
const LONG_MS = 1500;

function setFlags(flags: string): void {
  process.getBuiltinModule("node:v8").setFlagsFromString(flags);
}

/** Has V8 optimise only the hottest code at first. Otherwise a third of a short command's CPU time goes to optimising. */
export function optimiseLater(): void {
  // Only Node 20 is measured, and later ones complain of the first flag.
  if (!process.versions.v8.startsWith("11.3.")) return;
  setTimeout(setFlags, LOADED_MS, "--interrupt-budget=1000000 --wasm-tiering-budget=30000000").unref();
  // These are the defaults, which suit a long index.
  setTimeout(setFlags, LONG_MS, "--interrupt-budget=67584 --wasm-tiering-budget=1800000").unref();
}

/** Indexing reads and drops many outlines, and by default the heap grows to four times what is in use. */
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
