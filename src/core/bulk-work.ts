let running = 0;
let listener: ((isRunning: boolean) => void) | undefined;

/** Runs a job of many seconds, for which the command tunes V8. The library leaves its host's flags alone. */
export async function asBulkWork<T>(job: () => Promise<T>): Promise<T> {
  if (running++ === 0) listener?.(true);
  try {
    return await job();
  } finally {
    if (--running === 0) listener?.(false);
  }
}

export function onBulkWork(listen: (isRunning: boolean) => void): void {
  listener = listen;
}

export function isDoingBulkWork(): boolean {
  return running > 0;
}
