import type { Choice } from "../core/choices.js";
import { indexOfPath, rangeBelow } from "../core/lists.js";
import { idOf } from "../core/ranges.js";
import type { Run } from "../core/run.js";
import { anchoredText, findChosenPart } from "../pack/select/chosen-parts.js";
import { splitPart } from "../pack/select/parts.js";
import type { Corpus } from "../snapshot/corpus.js";

/** A saved choice, updated to the current files. A range has its current line numbers and a new anchor. */
export interface FollowedChoice extends Choice {
  /** `changed` means that an end of the range was rewritten, so it may hold different code. */
  state: "found" | "changed" | "gone";
  /** Why the choice is gone, worded to follow its path in a sentence. */
  reason?: string;
}

/** Updates saved choices to the current files. The results are in the same order. */
export async function followChoices(
  corpus: Corpus,
  choices: readonly Choice[],
  run: Run,
): Promise<FollowedChoice[]> {
  const followed: FollowedChoice[] = [];
  for (const choice of choices) {
    await run.pause();
    followed.push({ ...choice, ...(await follow(corpus, choice)) });
  }
  return followed;
}

async function follow(
  corpus: Corpus,
  choice: Choice,
): Promise<Partial<Choice> & Omit<FollowedChoice, keyof Choice>> {
  const files = await corpus.files();
  const [start, end] = rangeBelow(files, choice.path);
  if (start < end || indexOfPath(files, choice.path) !== undefined) return { state: "found" };
  const found = await findChosenPart(corpus, choice);
  if (!found) {
    const path = splitPart(choice.path)[0]?.path ?? choice.path;
    const { status, reason } = await corpus.explain({ repo: "", path });
    const reasons: Record<string, string> = { included: "has no usable files", missing: reason };
    return { state: "gone", reason: reasons[status] ?? `is left out: ${reason}` };
  }
  const { file, parts, isRange, isSure } = found;
  if (!parts[0]) return { state: "gone", reason: "is no longer in its file" };
  if (!isRange) return { state: "found" };
  const anchor = (await anchoredText(corpus, file)).anchorOf(parts[0]);
  return { path: idOf(file.path, parts[0]), anchor, state: isSure ? "found" : "changed" };
}
