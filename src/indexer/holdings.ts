import { numbersOf } from "../core/columns.js";
import { derive, type Recipe } from "../core/derived.js";
import { compareLists } from "../core/list-changes.js";
import type { Follower, Slots } from "../store/mirror.js";
import { distinct, type Source } from "./source.js";
import type { View } from "./view.js";

interface Column {
  values: Int32Array;
  /** What the values are slots of, and its version when all were last looked at. */
  owner?: Slots;
  version?: number;
}

const UNKNOWN = numbersOf<Source>(() => 0, { isByPath: false });

const COLUMN: Recipe<Source, Column> = {
  make: (sources) => ({ values: new Int32Array(sources.length) }),
  update({ values, owner }, change, sources): Column {
    if (!change.hasSamePaths) return { values: UNKNOWN.update(values, change, sources), owner };
    // In place, since nobody keeps a column. A new one for each edit would soon force a full collection.
    for (const index of change.added) values[index] = 0;
    return { values: values.subarray(), owner };
  },
};

/** Which sources one table of the index has a row for, as its mirror last saw it. */
export class Holdings {
  constructor(
    private readonly mirror: Follower,
    private readonly key: "key" | "searchKey",
  ) {}

  /** For each source the slot of its row, or 0. It holds until the next call, or the mirror's next step. */
  slotsOf(sources: readonly Source[]): Int32Array {
    const { slots, source } = this.mirror;
    const column = derive(sources, source.table, COLUMN);
    const { values } = column;
    if (column.owner !== slots) values.fill(0);
    else if (column.version === slots.version) return values;
    fillIn(values, slots, (at) => (sources[at] as Source)[this.key]);
    [column.owner, column.version] = [slots, slots.version];
    return values;
  }

  /** Those without a row, one for each content. */
  lacking(sources: readonly Source[]): Source[] {
    const [slots, lacking] = [this.slotsOf(sources), [] as Source[]];
    for (let at = slots.indexOf(0); at >= 0; at = slots.indexOf(0, at + 1))
      lacking.push(sources[at] as Source);
    return distinct(lacking);
  }

  /** The keys of the rows that neither the view nor one of its siblings needs. */
  unneeded({ sources, siblings }: View): Set<string> {
    const { keys, isAlive } = this.mirror.slots;
    const [isSpare, slots, unneeded] = [isAlive.filled.slice(), this.slotsOf(sources), new Set<string>()];
    for (let at = 0; at < slots.length; at++) isSpare[slots[at] as number] = 0;
    for (let slot = isSpare.indexOf(1); slot >= 0; slot = isSpare.indexOf(1, slot + 1))
      unneeded.add(keys[slot] as string);
    for (const { sources: others } of unneeded.size > 0 ? siblings() : [])
      for (const index of compareLists(sources, others).added)
        unneeded.delete((others[index] as Source)[this.key]);
    return unneeded;
  }
}

function fillIn(
  values: Int32Array,
  { isAlive: { values: isAlive }, byKey }: Slots,
  keyAt: (at: number) => string,
): void {
  for (let at = 0; at < values.length; at++)
    if (isAlive[values[at] as number] === 0) values[at] = byKey.get(keyAt(at)) ?? 0;
}
