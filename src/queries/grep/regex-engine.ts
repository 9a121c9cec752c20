import { escape as escapeRegex, RRegex } from "rregex";
import { messageOf, RepobriefError } from "../../core/errors.js";
import type { LineTest } from "./matching-lines.js";
import { type Haystack, lineEndError, matchingLines, type Pattern } from "./matching-lines.js";
import { containsNewline, type RequiredLiterals, requiredLiterals } from "./required-literals.js";

/** The first job sets the pattern, and later jobs search for it. */
export type RegexJob = { pattern: Pattern } | { haystacks: readonly Haystack[]; limit: number };
export type RegexReply = RequiredLiterals | number[][];

/** Wraps Rust's regex crate, the engine of ripgrep, which matches in time linear in the text. */
export function createRegexEngine(): (job: RegexJob) => RegexReply {
  let regex: RRegex | undefined;
  let prefilter = prefilterOf([]);
  const test: LineTest = {
    skip(text: string, start: number): number {
      prefilter.lastIndex = start;
      return prefilter.exec(text)?.index ?? -1;
    },
    matches: (line) => regex?.isMatch(line) ?? false,
  };
  return (job) => {
    if ("haystacks" in job) return job.haystacks.map((haystack) => matchingLines(haystack, test, job.limit));
    // The old regex is freed by hand, because the thread outlives the request and
    // WebAssembly memory is not collected.
    regex?.free();
    regex = undefined;
    regex = compile(job.pattern);
    const syntax = regex.syntax();
    if (containsNewline(syntax)) throw lineEndError();
    const required = requiredLiterals(syntax);
    prefilter = prefilterOf(required);
    return required;
  };
}

/** Builds a prefilter for lines with a required literal, since each call into WebAssembly copies its line. */
function prefilterOf(required: RequiredLiterals): RegExp {
  const alternatives = required.map((literals) => {
    const longest = literals.reduce((a, b) => (b.length > a.length ? b : a), "");
    // A short piece keeps the search linear. The bytes of a literal may be part of a character, so only ASCII is used.
    return /[ -~]{1,32}/.exec(longest)?.[0].replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&") ?? "";
  });
  return new RegExp(alternatives.join("|"), "giu");
}

function compile({ text, regex, ignoreCase }: Pattern): RRegex {
  try {
    return new RRegex((ignoreCase ? "(?i)" : "") + (regex ? text : escapeRegex(text)));
  } catch (error) {
    // The last line of the message is the cause. The earlier lines only display the pattern.
    const cause = messageOf(error).split("\n").at(-1) ?? "";
    if (!cause.startsWith("error: ")) {
      const message = `The pattern is too large: ${cause}`;
      throw new RepobriefError("invalid_request", message, "Shorten it, or lower its counts in braces.");
    }
    throw new RepobriefError(
      "invalid_request",
      `The pattern is not a valid regular expression: ${cause.slice("error: ".length)}.`,
      "",
      {
        remedy: {
          action: "search_literally",
          advice:
            "Correct it (the syntax is ripgrep's), or leave out --regex to search for the text as it is.",
        },
      },
    );
  }
}
