import { getEnvironmentData, setEnvironmentData } from "node:worker_threads";

// An exit ends every thread, and ending a thread that is inside the native runtime aborts the process with a core dump.
// The threads therefore count their native calls in shared memory, and an exit waits for those calls.
const KEY = "repobrief:native-calls";
const RUNNING = 0;
const IS_EXITING = 1;
const MAX_WAIT_MS = 3000;

/** Call before starting a thread that uses `nativeCall`. */
export function guardExit(): void {
  if (getEnvironmentData(KEY)) return;
  const state = new Int32Array(new SharedArrayBuffer(8));
  setEnvironmentData(KEY, state);
  process.once("exit", () => {
    Atomics.store(state, IS_EXITING, 1);
    for (let running = Atomics.load(state, RUNNING); running > 0; running = Atomics.load(state, RUNNING))
      if (Atomics.wait(state, RUNNING, running, MAX_WAIT_MS) === "timed-out") return;
  });
}

export async function nativeCall<T>(call: () => Promise<T>): Promise<T> {
  const state = getEnvironmentData(KEY);
  if (!(state instanceof Int32Array)) return call();
  Atomics.add(state, RUNNING, 1);
  try {
    if (Atomics.load(state, IS_EXITING)) throw new Error("the process is ending");
    return await call();
  } finally {
    Atomics.sub(state, RUNNING, 1);
    Atomics.notify(state, RUNNING);
  }
}
