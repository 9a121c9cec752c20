import { escape as escapeRegex, RRegex } from "rregex";
import { messageOf, RepobriefError } from "../../core/errors.js";
import { type Haystack, matchingLines } from "./matching-lines.js";
import { lineEndError, type Pattern } from "./pattern.js";
import { namesLineEnd, type RequiredLiterals, requiredLiterals } from "./required-literals.js";

/** A pattern comes first, and then any number of searches for it. */
export type RegexJob = { pattern: Pattern } | { haystacks: readonly Haystack[]; limit: number };
export type RegexReply = RequiredLiterals | number[][];

/** Rust's regex crate, which is ripgrep's. It takes time linear in the text. */
export function createRegexEngine(): (job: RegexJob) => RegexReply {
  let test = (_line: string): boolean => false;
  return (job) => {
    if ("haystacks" in job) return job.haystacks.map((haystack) => matchingLines(haystack, test, job.limit));
    const regex = compile(job.pattern);
    const syntax = regex.syntax();
    if (namesLineEnd(syntax)) throw lineEndError();
    test = (line): boolean => regex.isMatch(line);
    return requiredLiterals(syntax);
  };
}

function compile({ text, regex, ignoreCase }: Pattern): RRegex {
  try {
    return new RRegex((ignoreCase ? "(?i)" : "") + (regex ? text : escapeRegex(text)));
  } catch (error) {
    // The lines before the last one draw the pattern.
    const cause = messageOf(error).split("\n").at(-1) ?? "";
    if (!cause.startsWith("error: ")) {
      const message = `The pattern is too large: ${cause}`;
      throw new RepobriefError("invalid_request", message, "Shorten it, or lower its counts in braces.");
    }
    throw new RepobriefError(
      "invalid_request",
      `The pattern is not a valid regular expression: ${cause.slice("error: ".length)}.`,
      "Correct it (the syntax is ripgrep's), or leave out --regex to search for the text as it is.",
    );
  }
}
