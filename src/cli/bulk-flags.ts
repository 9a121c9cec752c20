import { onBulkWork } from "../core/bulk-work.js";

/** For each flag, its value while indexing, and V8's own. */
const FLAGS = {
  "max-inlined-bytecode-size": [120, 460],
  "max-inlined-bytecode-size-cumulative": [150, 920],
  "max-inlined-bytecode-size-absolute": [600, 4600],
} as const;

/**
 * Has V8 inline less while it indexes. Each thread optimises hundreds of functions, and with the usual limits that
 * takes an eighth of the time, and memory that is never given back.
 */
export function compileLessWhileIndexing(): void {
  // Only Node 20 is measured.
  if (!process.versions.v8.startsWith("11.3.")) return;
  onBulkWork((isRunning) => {
    // The service is started with a limit that holds all the time.
    const limits = Object.entries(FLAGS)
      .filter(([name]) => !process.execArgv.some((flag) => flag.startsWith(`--${name}=`)))
      .map(([name, values]) => `--${name}=${values[isRunning ? 0 : 1]}`);
    const peeling = isRunning ? "--no-turbo-loop-peeling" : "--turbo-loop-peeling";
    process.getBuiltinModule("node:v8").setFlagsFromString([...limits, peeling].join(" "));
  });
}
