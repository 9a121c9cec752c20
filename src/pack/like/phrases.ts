/** A name that a task gives as its model, as in "with endpoints like segments". */
export interface ModelPhrase {
  words: string[];
  /** Whether the task calls it existing, which shows that it is more than an illustration. */
  isExisting: boolean;
}

/** Only the start of a task is searched, since a long report makes comparisons for other reasons. */
const MAX_LENGTH = 1000;
const [MAX_PHRASES, MAX_WORDS] = [4, 4];

const DONE = "(?:we|you|is|was|it's) (?:already )?(?:do|did|done|have) (?:it )?(?:for|with|in)";
const CUE = new RegExp(
  String.raw`(\S{0,20})(?:^|[\s(])(?:(like|similar(?:ly)? to|analogous to|modell?ed (?:on|after)|mirroring|` +
    `same (?:way|pattern)(?: as| that)?|same as|as with|following the pattern of) (?:${DONE} )?|as ${DONE} )`,
  "gi",
);
/** After these words, "like" is a verb or describes a resemblance. */
const NO_COMPARISON =
  /^(i|we|you|they|would|\w+['’]d|don['’]t|not|(look|seem|feel|sound)(s|ed)?|(some|any|no)?things?|stuff|the|a|to)$/i;
const DETERMINERS = /^(?:(?:for|with|in|how) )?(?:(?:the|our|my) )?(?:(existing|current) )?/i;
const NAME_WORD = /^`?([A-Za-z][\w-]{0,60})`?(['’]s)?(\W*)$/;
/** These words end a name. If the text starts with such a word, there is no name. */
const NOT_IN_NAME = new Set(
  `a an the this that these those it its i we you they other others all any some every each no today now before when
  what where which how if and or but so with without for to of on in at from by as do does did has have had is are was
  were can will already also currently work works allow allows use uses get gets handle handles show shows`.split(
    /\s+/,
  ),
);
/** Matches what follows a mere illustration: the rest of a list, or the place where it was seen. */
const AFTER_EXAMPLE = /^\S*, \S+,|^\S* (on|in|at|from|of) an? /i;

/**
 * Finds the phrases in the task's order. The caller checks whether each names something in the repository.
 */
export function modelPhrasesIn(task: string): ModelPhrase[] {
  const text = task.slice(0, MAX_LENGTH).replace(/```[^`]*(```|$)/g, "\n");
  const phrases: ModelPhrase[] = [];
  for (const { 0: cue, 1: before = "", 2: kind = "", index } of text.matchAll(CUE)) {
    const isBare = kind.toLowerCase() === "like";
    if (isBare && NO_COMPARISON.test(before)) continue;
    const [line = ""] = text.slice(index + cue.length).split("\n", 1);
    const [determiners = "", existing] = DETERMINERS.exec(line) ?? [];
    const rest = line.slice(determiners.length);
    if (isBare && determiners === "" && AFTER_EXAMPLE.test(rest)) continue;
    const words = leadingName(rest);
    if (words.length > 0) phrases.push({ words, isExisting: existing !== undefined });
  }
  return phrases.slice(0, MAX_PHRASES);
}

function leadingName(text: string): string[] {
  const words: string[] = [];
  for (const piece of text.split(" ", MAX_WORDS + 1)) {
    const [, word, possessive, punctuation] = NAME_WORD.exec(piece) ?? [];
    if (!word || NOT_IN_NAME.has(word.toLowerCase())) return words;
    words.push(word);
    if (possessive || punctuation) return words;
  }
  return words.length > MAX_WORDS ? [] : words;
}
