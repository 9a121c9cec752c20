import type { Unit } from "./unit.js";

/** About 70 MB. */
const MAX_WEIGHT = 150_000;

interface Entry {
  unit: Unit;
  weight: number;
  usedIn: number;
}

/**
 * Caches the units that linking used recently. Nothing is evicted within a round,
 * so a round can use any number.
 */
export class UnitCache {
  readonly #entries = new Map<string, Entry>();
  #weight = 0;
  #round = 0;

  get(path: string): Unit | undefined {
    const entry = this.#entries.get(path);
    if (entry) entry.usedIn = this.#round;
    return entry?.unit;
  }

  add(unit: Unit): Unit {
    const { weight } = unit;
    this.#weight += weight - (this.#entries.get(unit.path)?.weight ?? 0);
    this.#entries.set(unit.path, { unit, weight, usedIn: this.#round });
    return unit;
  }

  /**
   * Starts a round, and returns whether units were evicted. The last round's units stay, as the
   * next file probably needs them.
   */
  nextRound(): boolean {
    const last = this.#round++;
    if (this.#weight <= MAX_WEIGHT) return false;
    const idle = [...this.#entries.values()]
      .filter(({ usedIn }) => usedIn < last)
      .sort((a, b) => a.usedIn - b.usedIn);
    for (const { unit, weight } of idle) {
      if (this.#weight <= MAX_WEIGHT / 2) break;
      this.#entries.delete(unit.path);
      this.#weight -= weight;
    }
    return idle.length > 0;
  }
}
