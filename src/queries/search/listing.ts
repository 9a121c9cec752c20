// Formats the results of a search or a grep as a short text within a token budget, for a language model.
import { groupBy } from "../../core/collections.js";
import { type Notice, type Warned, warningText } from "../../core/notice.js";
import { largestFitting } from "../../text/fitting.js";
import { shorten } from "../../text/lines.js";
import type { Count } from "../../text/truncation.js";
import { plural, printablePath } from "../../text/wording.js";
import type { GrepResult } from "../grep/grep.js";
import type { Found } from "./search.js";
import { describeSearch, printable } from "./search-text.js";

/** A list that can be cut at its end. */
export interface Listing {
  total: number;
  textOf(count: number): string;
}

/** This many results show all their best lines. The others show one line each. */
const DETAILED_RESULTS = 3;
/** A grep shows only the matching line, so it allows a longer line than a ranked result does. */
const LINE_LENGTH = 300;

export function listResults(found: Found): Listing {
  const results = found.results.map((result, rank) =>
    rank < DETAILED_RESULTS ? result : { ...result, bestLines: [result.line] },
  );
  return {
    total: results.length,
    textOf: (count) => describeSearch({ ...found, results: results.slice(0, count), commits: [] }, {}),
  };
}

export function listMatches({ matches, files }: GrepResult): Listing {
  if (matches.length === 0)
    return { total: files.length, textOf: (count) => files.slice(0, count).map(heading).join("") };
  const textOf = (count: number): string =>
    Array.from(
      groupBy(matches.slice(0, count), ({ path }) => path),
      ([path, lines]) =>
        heading(path) +
        lines.map(({ line, text }) => `${line}: ${printable(shorten(text.trim(), LINE_LENGTH))}\n`).join(""),
    ).join("");
  return { total: matches.length, textOf };
}

function heading(path: string): string {
  return `${printablePath(path)}\n`;
}

/** Fits a listing into the budget. If results are cut, the reply's warnings come back with a new one in front. */
export async function fitListing(
  { total, textOf }: Listing,
  reply: Warned,
  { budget, loadCount }: { budget: number; loadCount(): Promise<Count> },
): Promise<Partial<Warned> & { text: string }> {
  const whole = textOf(total);
  // A token has at least one byte, so most texts need no counting.
  if (Buffer.byteLength(whole) <= budget) return { text: whole };
  const count = await loadCount();
  if (count(whole) <= budget) return { text: whole };
  const shown = largestFitting(total, (each) => count(textOf(each)) <= budget);
  const cut: Notice = {
    code: "over_budget",
    message: `The text has no room for ${plural(total - shown, "more result")}.`,
    remedy: { action: "narrow_search" },
  };
  return {
    text: shown > 0 ? textOf(shown) : "",
    warnings: [warningText(cut), ...reply.warnings],
    notices: [cut, ...(reply.notices ?? [])],
  };
}
