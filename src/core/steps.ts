import type { Run } from "./run.js";

/** A slow operation, such as running a process, with a synchronous and an asynchronous implementation. */
export interface Step<T> {
  now(): T;
  later(signal: AbortSignal | undefined): Promise<T>;
}

/**
 * A generator of steps. The same code can thus serve the synchronous builders and the
 * service, which must not block.
 */
export type Steps<T> = Generator<Step<unknown> | undefined, T, unknown>;

export function* take<T>(step: Step<T>): Steps<T> {
  return (yield step) as T;
}

export function runNow<T>(steps: Steps<T>): T {
  let next = steps.next();
  while (!next.done) {
    let result: unknown;
    try {
      result = next.value?.now();
    } catch (error) {
      next = steps.throw(error);
      continue;
    }
    next = steps.next(result);
  }
  return next.value;
}

/** Runs steps asynchronously. A bare `yield` in the generator gives other work a chance to run. */
export async function runLater<T>(steps: Steps<T>, run: Run): Promise<T> {
  let next = steps.next();
  while (!next.done) {
    const step = next.value;
    next = await run
      .pause()
      .then(() => step?.later(run.signal))
      .then(
        (result) => steps.next(result),
        (error: unknown) => steps.throw(error),
      );
  }
  return next.value;
}

/** Runs independent steps, concurrently when the generator is run asynchronously. */
export function* together<T>(steps: readonly Step<T>[]): Steps<T[]> {
  return yield* take({
    now: () => steps.map((step) => step.now()),
    later: (signal) => Promise.all(steps.map((step) => step.later(signal))),
  });
}
