import type { Run } from "./run.js";

/** Something slow, such as a process, that can be waited for in either way. */
export interface Step<T> {
  now(): T;
  later(signal: AbortSignal | undefined): Promise<T>;
}

/** Work that is written once, for the synchronous builders and for a service that must not block. */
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

/** A bare `yield` lets other work in. */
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

/** Steps that do not depend on each other. Where they can, they run side by side. */
export function* together<T>(steps: readonly Step<T>[]): Steps<T[]> {
  return yield* take({
    now: () => steps.map((step) => step.now()),
    later: (signal) => Promise.all(steps.map((step) => step.later(signal))),
  });
}
