import { getOrCreate } from "../core/collections.js";
import { NumberList } from "../core/numbers.js";
import { WIDTHS } from "../text/trigram-filter.js";
import { type Contents, Mirror, type MirroredRow } from "./mirror.js";
import type { Connection } from "./sqlite.js";

// Filters of one width are stored side by side, as the columns of a sheet of bits. A row of a sheet then says which
// of its contents have one trigram, and a search reads only those rows. A sheet is stored as bands of whole rows.

export interface TrigramContent {
  key: string;
  filter: Uint8Array;
}

/** A content's filter is the one at this place among those of its width. */
interface Column {
  width: number;
  place: number;
}

/** As powers of two, in bits. */
const [SHEET, BAND] = [21, 15];
const BANDS = 2 ** (SHEET - BAND);
const BAND_BYTES = 2 ** BAND / 8;
const WIDTH_COUNT = WIDTHS.most - WIDTHS.least + 1;

const columnsOf = (width: number): number => 1 << (SHEET - width);
const sheetOf = ({ width, place }: Column): number =>
  (place >>> (SHEET - width)) * WIDTH_COUNT + width - WIDTHS.least;
const widthOf = (sheet: number): number => (sheet % WIDTH_COUNT) + WIDTHS.least;
const offsetOf = ({ width, place }: Column): number => place & (columnsOf(width) - 1);

/** By slot, where each filter is. */
class Columns implements Contents<MirroredRow & Column> {
  readonly sheets = new NumberList();
  readonly offsets = new NumberList();

  constructor() {
    for (const list of [this.sheets, this.offsets]) list.push(0);
  }

  add(rows: readonly Column[]): void {
    for (const row of rows) {
      this.sheets.push(sheetOf(row));
      this.offsets.push(offsetOf(row));
    }
  }
}

/** The contents that have a filter. */
export type TrigramRows = Mirror<MirroredRow & Column, Columns>;

export function createTrigramRows(): TrigramRows {
  return new Mirror({ table: "trigram_contents", columns: ["width", "place"] }, () => new Columns());
}

/** By slot, 1 for the contents that have all the hashes. Call it inside the read that brought `rows` up to date. */
export function matchTrigrams(
  index: Connection,
  { slots, kept }: TrigramRows,
  hashes: readonly number[],
): Uint8Array {
  const matches = new Uint8Array(slots.end);
  const bySheet: Uint8Array[] = [];
  for (let slot = 1; slot < matches.length; slot++) {
    if (!slots.isAlive.values[slot]) continue;
    const sheet = kept.sheets.values[slot] as number;
    const offset = kept.offsets.values[slot] as number;
    bySheet[sheet] ??= matchSheet(index, sheet, hashes);
    matches[slot] = ((bySheet[sheet][offset >>> 3] as number) >>> (offset & 7)) & 1;
  }
  return matches;
}

function matchSheet(index: Connection, sheet: number, hashes: readonly number[]): Uint8Array {
  const width = widthOf(sheet);
  const left = new Uint8Array(columnsOf(width) / 8).fill(255);
  const sql = "SELECT substr(bits, ?, ?) AS row FROM trigram_bands WHERE id = ?";
  for (const hash of hashes) {
    const start = (hash % 2 ** width) * left.length;
    const band = sheet * BANDS + Math.floor(start / BAND_BYTES);
    const row = index.get<{ row: Uint8Array }>(sql, (start % BAND_BYTES) + 1, left.length, band)?.row;
    let any = 0;
    for (let at = 0; at < left.length; at++) any |= (left[at] as number) &= row?.[at] ?? 0;
    if (any === 0) break;
  }
  return left;
}

export function addTrigrams(index: Connection, contents: readonly TrigramContent[]): void {
  changeSheets(index, (bitsOf) => {
    for (const { key, filter } of contents) {
      // Another process may have got here first.
      if (index.get("SELECT 1 FROM trigram_contents WHERE key = ?", key)) continue;
      const width = Math.log2(filter.length * 8);
      const column = { width, place: takePlace(index, width) };
      index.run(
        "INSERT INTO trigram_contents (key, width, place) VALUES (?, ?, ?)",
        key,
        width,
        column.place,
      );
      const [bits, offset, step] = [bitsOf(column), offsetOf(column), columnsOf(width) / 8];
      for (let at = 0; at < filter.length; at++) {
        for (let rest = filter[at] as number; rest !== 0; rest &= rest - 1) {
          const row = at * 8 + 31 - Math.clz32(rest & -rest);
          (bits[row * step + (offset >>> 3)] as number) |= 1 << (offset & 7);
        }
      }
    }
  });
}

export function dropTrigrams(index: Connection, keys: readonly string[]): void {
  changeSheets(index, (bitsOf) => {
    for (const key of keys) {
      const column = index.get<Column>(
        "DELETE FROM trigram_contents WHERE key = ? RETURNING width, place",
        key,
      );
      if (!column) continue;
      index.run("INSERT INTO trigram_vacancies VALUES (?, ?)", column.width, column.place);
      const [bits, offset, step] = [bitsOf(column), offsetOf(column), columnsOf(column.width) / 8];
      for (let at = offset >>> 3; at < bits.length; at += step) (bits[at] as number) &= ~(1 << (offset & 7));
    }
  });
}

export function clearTrigrams(index: Connection): void {
  index.exec("DELETE FROM trigram_contents; DELETE FROM trigram_vacancies; DELETE FROM trigram_bands");
}

function takePlace(index: Connection, width: number): number {
  const [vacant, next] = [
    "SELECT min(place) AS place FROM trigram_vacancies WHERE width = ?",
    "SELECT max(place) + 1 AS place FROM trigram_contents WHERE width = ?",
  ].map((sql) => index.get<{ place: number | null }>(sql, width)?.place ?? undefined);
  if (vacant === undefined) return next ?? 0;
  index.run("DELETE FROM trigram_vacancies WHERE width = ? AND place = ?", width, vacant);
  return vacant;
}

/** Reads the sheets that `change` asks for, and writes them back. A band without a bit is not stored. */
function changeSheets(index: Connection, change: (bitsOf: (column: Column) => Buffer) => void): void {
  const sheets = new Map<number, Buffer>();
  const read = (sheet: number): Buffer => {
    const bits = Buffer.alloc(BANDS * BAND_BYTES);
    const sql = "DELETE FROM trigram_bands WHERE id >= ? AND id < ? RETURNING id, bits";
    for (const band of index.all<{ id: number; bits: Uint8Array }>(sql, sheet * BANDS, (sheet + 1) * BANDS))
      bits.set(band.bits, (band.id % BANDS) * BAND_BYTES);
    return bits;
  };
  change((column) => getOrCreate(sheets, sheetOf(column), () => read(sheetOf(column))));
  const empty = Buffer.alloc(BAND_BYTES);
  for (const [sheet, bits] of sheets) {
    for (let band = 0; band < BANDS; band++) {
      const part = bits.subarray(band * BAND_BYTES, (band + 1) * BAND_BYTES);
      if (!part.equals(empty))
        index.run("INSERT INTO trigram_bands VALUES (?, ?)", sheet * BANDS + band, part);
    }
  }
}
