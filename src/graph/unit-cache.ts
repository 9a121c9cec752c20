import type { Unit } from "./unit.js";

const MAX_WEIGHT = 300_000;

interface Entry {
  unit: Unit;
  weight: number;
  usedIn: number;
}

/** Keeps the units that linking has lately used. None goes within a turn, so a turn can need any number. */
export class UnitCache {
  readonly #entries = new Map<string, Entry>();
  #weight = 0;
  #turn = 0;

  get(path: string): Unit | undefined {
    const entry = this.#entries.get(path);
    if (entry) entry.usedIn = this.#turn;
    return entry?.unit;
  }

  add(unit: Unit): Unit {
    const { weight } = unit;
    this.#weight += weight - (this.#entries.get(unit.path)?.weight ?? 0);
    this.#entries.set(unit.path, { unit, weight, usedIn: this.#turn });
    return unit;
  }

  /** Starts a turn, and says whether units were dropped. The last turn's stay, as its neighbour needs the same. */
  nextTurn(): boolean {
    const last = this.#turn++;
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
