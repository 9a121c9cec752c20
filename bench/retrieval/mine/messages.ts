/** Matches commits that change no behaviour, or whose message was written by a tool. */
const CHORE =
  /^(build|chore|ci|deps|docs?|i18n|style|tests?|refactor)\b|\b(bump|merge|revert|release|typos?|lint(er|ing)?|format(ting)?|rubocop|prettier|clippy|translations?|clean ?up|renam(e|ed|ing)|refactor(ed|ing)?|upgrade|dependenc(y|ies)|wip)\b/i;
const CONVENTIONAL_PREFIX = /^(\[[^\]]*\]\s*)?(\w+(\([^)]*\))?!?:\s*)?/;
const TICKET = /\(?\b(close[sd]?|fix(e[sd])?|resolve[sd]?|see|refs?)?:? ?#\d+\)?|\(#\d+\)|https?:\/\/\S+/gi;
/** Trailers, and the lists into which a squash puts its commits' subjects. */
const NOT_PROSE = /^([\w-]+: |[*-] |-{3}|#|<|`|\(cherry)/;
const [MIN_WORDS, MAX_WORDS] = [5, 60];

/** A commit's subject and first paragraph as a task, if they describe one. */
export function taskOf(message: string): string | undefined {
  const [subject = "", paragraph = ""] = message.trim().split(/\n\s*\n/);
  if (CHORE.test(subject)) return undefined;
  const sentences = [subject.replace(CONVENTIONAL_PREFIX, ""), NOT_PROSE.test(paragraph) ? "" : paragraph]
    .map((text) => text.replace(TICKET, "").replace(/\s+/g, " ").trim().replace(/\.$/, ""))
    .filter(Boolean);
  const words = sentences.join(". ").split(" ");
  return words.length < MIN_WORDS ? undefined : words.slice(0, MAX_WORDS).join(" ");
}
