// The entry point of the resident process's child, which runs the service.
import { setFlagsFromString } from "node:v8";
import { loadBundle } from "./code-cache.js";

/** After this long, the first requests have been answered, and their code compiled. */
const SAVE_CODE_AFTER_MS = 5000;
const LARGE_PROCESS_BYTES = 320e6;

let heapGrowth: number | undefined;

/**
 * By default V8 lets the heap grow to four times its live size. This allows 30%, or 100% in a large process that
 * is not indexing, where collections slow requests.
 */
function limitHeapGrowth(isIndexing: boolean): void {
  const percent = !isIndexing && process.memoryUsage.rss() > LARGE_PROCESS_BYTES ? 100 : 30;
  if (percent !== heapGrowth) setFlagsFromString(`--heap-growing-percent=${percent}`);
  heapGrowth = percent;
}

// A terminal or an init system signals the parent too, and the parent ends this process once its requests are done.
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) process.on(signal, () => undefined);
process.on("disconnect", () => process.exit());
// Cached code is valid only under the flags with which it was saved, so they are set first.
limitHeapGrowth(false);
// This thread's heap is already sized. The parsers' threads would otherwise get its large young generation too.
setFlagsFromString("--max-semi-space-size=4");
const bundle = loadBundle(process.argv.includes("--stateless") ? undefined : "service");
setInterval(() => limitHeapGrowth(bundle.exports.isDoingBulkWork()), 1000).unref();
void bundle.exports.runService();
setTimeout(bundle.saveCode, SAVE_CODE_AFTER_MS).unref();
