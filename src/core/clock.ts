/** The only source of the date, so that hosts and tests can control ageing and staleness. */
export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number;
}

export const systemClock: Clock = { now: () => Date.now() };
