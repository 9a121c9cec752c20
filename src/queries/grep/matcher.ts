import { sum } from "../../core/collections.js";
import { RepobriefError } from "../../core/errors.js";
import { ThreadLostError } from "../../core/thread.js";
import type { LineTest } from "./matching-lines.js";
import { type Haystack, lineEndError, matchingLines, type Pattern } from "./matching-lines.js";
import type { RegexJob, RegexReply } from "./regex-engine.js";
import type { RequiredLiterals } from "./required-literals.js";
import { releaseRegexThread, takeRegexThread } from "./spare-thread.js";

/** Searches texts for one pattern. The caller must close it. */
export interface Matcher {
  /** Validates the pattern. Call this before `search`. */
  compile(): Promise<RequiredLiterals>;
  /** Returns the numbers of the first `limit` matching lines of each text. */
  search(haystacks: readonly Haystack[], limit: number): Promise<number[][]>;
  close(): Promise<void>;
}

/** V8's substring search can take quadratic time for a longer literal. */
const LONGEST_PLAIN_LITERAL = 250;

/** The default deadline is far above what a normal pattern needs, even on a busy machine. */
const usualDeadlineMs = (characters: number): number => 10_000 + Math.round(characters / 500);

export function createMatcher(pattern: Pattern, signal?: AbortSignal, deadlineMs = usualDeadlineMs): Matcher {
  const { text, regex, ignoreCase } = pattern;
  const isPlain = !regex && !ignoreCase && text.length <= LONGEST_PLAIN_LITERAL;
  return isPlain ? plainMatcher(text) : threadMatcher(pattern, signal, deadlineMs);
}

/** Matches a plain literal, which needs neither the regex engine nor a thread. */
function plainMatcher(literal: string): Matcher {
  const test: LineTest = { skip: (text, start) => text.indexOf(literal, start), matches: () => true };
  return {
    async compile(): Promise<RequiredLiterals> {
      if (literal.includes("\n")) throw lineEndError();
      return [[literal]];
    },
    search: async (haystacks, limit) => haystacks.map((haystack) => matchingLines(haystack, test, limit)),
    close: () => Promise.resolve(),
  };
}

/**
 * Matches in a thread that can be stopped, since even linear time is minutes for a
 * huge pattern on a huge line.
 */
function threadMatcher(
  pattern: Pattern,
  signal: AbortSignal | undefined,
  deadlineMs: (characters: number) => number,
): Matcher {
  const thread = takeRegexThread();
  const stop = (): void => void thread.stop();
  signal?.addEventListener("abort", stop);
  const ask = async <Reply extends RegexReply>(job: RegexJob, characters: number): Promise<Reply> => {
    try {
      signal?.throwIfAborted();
      return (await thread.run(job, deadlineMs(characters))) as Reply;
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof ThreadLostError)) throw error;
      const hint =
        "Simplify the pattern, above all its counts in braces, or exclude files with very long lines.";
      throw new RepobriefError("search_failed", `The regex engine ${error.message}.`, hint, { cause: error });
    }
  };
  return {
    compile: () => ask({ pattern }, pattern.text.length),
    search: (haystacks, limit) =>
      ask(
        { haystacks, limit },
        sum(haystacks, ({ text }) => text.length),
      ),
    close(): Promise<void> {
      signal?.removeEventListener("abort", stop);
      return releaseRegexThread(thread);
    },
  };
}
