import type { LineRange } from "../../core/outline.js";
import type { Run } from "../../core/run.js";
import type { SecretGuard } from "../../secrets/guard.js";
import { detached } from "../../text/detach.js";
import { Lines } from "../../text/lines.js";
import { shownPath } from "../../text/shown-path.js";
import { plural } from "../../text/wording.js";

export interface GrepMatch {
  path: string;
  line: number;
  /** The whole line, without its line break. */
  text: string;
}

/** This cap applies whatever the line limit is, so that a reply always fits in memory and in one string. */
const MAX_CHARACTERS = 64_000_000;
/** About what a match costs beyond its path and text. */
const MATCH_OVERHEAD = 40;

/** Collects the lines that a reply shows, until it is full. */
export class MatchList {
  readonly matches: GrepMatch[] = [];
  #characters = 0;
  #isCut = false;

  constructor(
    private readonly limit: number,
    private readonly guard: SecretGuard,
    private readonly run: Run,
  ) {}

  get room(): number {
    return this.limit - this.matches.length;
  }

  get isCut(): boolean {
    return this.#isCut;
  }

  /** Adds the given lines of a file's unredacted text, and returns whether any of them fitted. */
  add(path: string, original: string, numbers: readonly number[]): boolean {
    if (this.#isCut) return false;
    const lines = new Lines(this.guard.clean(original));
    const shown: LineRange[] = [];
    for (const line of numbers) {
      const range = { startLine: line, endLine: line };
      const text = lines.slice(range).replace(/\n$/, "");
      this.#characters += path.length + text.length + MATCH_OVERHEAD;
      if (this.room === 0 || this.#characters > MAX_CHARACTERS) {
        this.#cut(`${shownPath(this.run, path)}:${line}`);
        break;
      }
      this.matches.push({ path, line, text: detached(text) });
      shown.push(range);
    }
    this.guard.checkText(path, original, shown);
    return shown.length > 0;
  }

  #cut(place: string): void {
    this.#isCut = true;
    const step =
      this.room === 0 ? "Raise --limit, narrow the search" : "No reply holds more. Narrow the search";
    this.run.warn({
      code: "too_many_matches",
      message: `Stopped after ${plural(this.matches.length, "matching line")}, before ${place}.`,
      remedy: { action: "narrow_search", advice: `${step}, or list the files with -l.` },
    });
  }
}
