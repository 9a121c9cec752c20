// The web page imports this file too, so it must not import Node modules.

import { hash32 } from "./hash.js";
import type { LineRange } from "./outline.js";

/**
 * An anchor finds a range of lines again after edits. It is a list of base-36 numbers separated by dots. The
 * first is a hash of all the lines. Each end of the range then has three: a hash of the line at that end, a
 * hash of the nearest line that is unique in the file, and the distance between the two. A range without a
 * unique line has only the first number.
 */
export const ANCHOR = /^[\da-z]{1,7}((\.[\da-z]{1,7}){6})?$/;

export interface Located extends LineRange {
  /** False if an end of the range was rewritten, so the range may now hold different code. */
  isSure: boolean;
}

const MULTIPLIER = 0x01000193;
/** How many lines an end of the range may have moved relative to its unique line. */
const MAX_DRIFT = 50;
/**
 * If the ends are further apart than twice the old length plus this many lines, other code
 * has probably come between them.
 */
const MAX_GROWTH = 50;

/** Creates and resolves anchors for one text, using a hash of each line. */
export class AnchoredText {
  readonly #hashes: number[];
  readonly #counts = new Map<number, number>();

  constructor(text: string) {
    this.#hashes = text
      .replace(/\n$/, "")
      .split("\n")
      .map((line) => hash32(line.trimEnd()));
    for (const hash of this.#hashes) this.#counts.set(hash, (this.#counts.get(hash) ?? 0) + 1);
    this.#counts.delete(hash32(""));
  }

  get lineCount(): number {
    return this.#hashes.length;
  }

  anchorOf({ startLine, endLine }: LineRange): string {
    const own = this.#hashes.slice(startLine - 1, endLine);
    const ends = [own, own.toReversed()].flatMap((hashes) => {
      const distance = hashes.findIndex((hash) => this.#counts.get(hash) === 1);
      return distance < 0 ? [] : [hashes[0] as number, hashes[distance] as number, distance];
    });
    return [own.reduce(extend, 0), ...ends].map((number) => number.toString(36)).join(".");
  }

  /** Finds the current position of the lines that were at `old`. Returns undefined if they are gone. */
  locate(old: LineRange, anchor: string): Located | undefined {
    const [whole = 0, ...ends] = anchor.split(".").map((number) => Number.parseInt(number, 36));
    const span = old.endLine - old.startLine;
    const same = nearest(this.#startsOf(whole, span + 1), old.startLine);
    if (same !== undefined) return { startLine: same, endLine: same + span, isSure: true };

    const start = this.#findEnd(ends.slice(0, 3), old.startLine, -1);
    const end = this.#findEnd(ends.slice(3), start === undefined ? old.endLine : start + span, 1);
    if (start !== undefined && end !== undefined && start <= end && end - start <= 2 * span + MAX_GROWTH)
      return { startLine: start, endLine: end, isSure: true };
    if (start !== undefined) return { startLine: start, endLine: this.#clamp(start + span), isSure: false };
    return end === undefined
      ? undefined
      : { startLine: this.#clamp(end - span), endLine: end, isSure: false };
  }

  /** Finds the first line of every run of `length` lines with the wanted hash, using a rolling hash. */
  #startsOf(wanted: number, length: number): number[] {
    const starts: number[] = [];
    let [hash, power] = [0, 1];
    for (const [at, line] of this.#hashes.entries()) {
      hash = extend(hash, line);
      if (at < length) power = Math.imul(power, MULTIPLIER);
      else hash = (hash - Math.imul(this.#hashes[at - length] as number, power)) >>> 0;
      if (at + 1 >= length && hash === wanted) starts.push(at + 2 - length);
    }
    return starts;
  }

  /** Locates one end of a range. `outward` is the direction from the unique line to that end. */
  #findEnd(
    [edge, unique, distance = 0]: readonly number[],
    near: number,
    outward: 1 | -1,
  ): number | undefined {
    const mark = nearest(this.#linesOf(unique), near - outward * distance);
    if (mark === undefined) return undefined;
    const expected = mark + outward * distance;
    const edges = this.#linesOf(edge).filter(
      (line) => (line - mark) * outward >= 0 && Math.abs(line - expected) <= MAX_DRIFT,
    );
    return nearest(edges, expected) ?? this.#clamp(expected);
  }

  #linesOf(wanted: number | undefined): number[] {
    return this.#hashes.flatMap((hash, at) => (hash === wanted ? at + 1 : []));
  }

  #clamp(line: number): number {
    return Math.max(1, Math.min(this.#hashes.length, line));
  }
}

function extend(hash: number, line: number): number {
  return (Math.imul(hash, MULTIPLIER) + line) >>> 0;
}

function nearest(lines: readonly number[], near: number): number | undefined {
  return lines.toSorted((a, b) => Math.abs(a - near) - Math.abs(b - near))[0];
}
