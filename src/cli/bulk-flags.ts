import { onBulkWork } from "../core/bulk-work.js";
import { IS_MEASURED_V8, setV8Flags } from "../core/v8.js";

/** For each flag, its value while indexing, and V8's own. */
const FLAGS = {
  "max-inlined-bytecode-size": [120, 460],
  "max-inlined-bytecode-size-cumulative": [150, 920],
  "max-inlined-bytecode-size-absolute": [600, 4600],
} as const;
/** These copy the bodies of loops, which makes the optimiser's graphs larger and indexing no faster. */
const LOOP_COPYING = ["turbo-loop-peeling", "wasm-loop-peeling", "wasm-loop-unrolling"];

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
    const loops = LOOP_COPYING.map((name) => (isRunning ? `--no-${name}` : `--${name}`));
    setV8Flags([...limits, ...loops].join(" "));
  });
}
