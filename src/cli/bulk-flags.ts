import { onBulkWork } from "../core/bulk-work.js";
import { IS_MEASURED_V8, setV8Flags } from "../core/v8.js";
import { WASM_BUDGET } from "./v8-flags.js";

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
  if (!IS_MEASURED_V8) return;
  onBulkWork((isRunning) => {
    // The service is started with a limit that holds all the time.
    const limits = Object.entries(FLAGS)
      .filter(([name]) => !process.execArgv.some((flag) => flag.startsWith(`--${name}=`)))
      .map(([name, values]) => `--${name}=${values[isRunning ? 0 : 1]}`);
    const peeling = isRunning ? "--no-turbo-loop-peeling" : "--turbo-loop-peeling";
    setV8Flags([...limits, peeling, WASM_BUDGET[isRunning ? 0 : 1]].join(" "));
  });
}
