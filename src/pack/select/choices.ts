import { type Choice, formatChoice } from "../../core/choices.js";
import { groupBy } from "../../core/collections.js";
import { type FromFolder, seenFrom } from "../../core/current-folder.js";
import { RepobriefError } from "../../core/errors.js";
import type { CorpusFile } from "../../core/files.js";
import { indexOfPath, rangeBelow } from "../../core/lists.js";
import { byCommand } from "../../core/notice.js";
import type { LineRange } from "../../core/outline.js";
import { isWithin } from "../../core/paths.js";
import { idOf } from "../../core/ranges.js";
import type { Run } from "../../core/run.js";
import { splitTeamPath } from "../../core/team-paths.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { shownPath } from "../../text/shown-path.js";
import { listSome, printablePath } from "../../text/wording.js";
import { findChosenPart } from "./chosen-parts.js";

/** The files that a list of choices selects. */
export interface Chosen {
  /** The files that have a `full` choice of their own. */
  files: { file: CorpusFile; parts?: LineRange[] }[];
  /** The other choices, each with the files that no deeper choice covers. */
  groups: (Choice & { files: CorpusFile[] })[];
  /** The `off` and `map` choices whose path is gone. The files that they hid may now have another name. */
  lost: Choice[];
}

/**
 * Resolves choices to files. Choices outlive their files, so a missing path is not an error. If two choices
 * have the same path, the later wins.
 */
export async function resolveChoices(corpus: Corpus, choices: readonly Choice[], run: Run): Promise<Chosen> {
  const chosen: Chosen = { files: [], groups: [], lost: [] };
  if (choices.length === 0) return chosen;
  const files = await corpus.files();
  const owners = new Array<Choice | undefined>(files.length);
  const missing: string[] = [];
  const gone: string[] = [];
  const latest = [...new Map(choices.map((choice) => [choice.path, choice])).values()];
  // Shorter paths go first, so that deeper choices override them.
  for (const choice of latest.sort((a, b) => a.path.length - b.path.length)) {
    await run.pause();
    const index = indexOfPath(files, choice.path);
    const [start, end] = index === undefined ? rangeBelow(files, choice.path) : [index, index + 1];
    owners.fill(choice, start, end);
    if (start < end) continue;
    const part = await findChosenPart(corpus, choice);
    if (part?.parts[0]) {
      chosen.files.push({ file: part.file, parts: part.parts });
      if (!part.isSure)
        run.warn({
          code: "doubtful_choice",
          message: `Chosen, but rewritten since: ${shownPath(corpus, choice.path)}. ${shownPath(corpus, idOf(part.file.path, part.parts[0]))} is shown in its place.`,
        });
    } else if (part) gone.push(shownPath(corpus, choice.path));
    else if (choice.mode !== "auto") missing.push(shownPath(corpus, choice.path));
    if ((choice.mode === "off" || choice.mode === "map") && (await isGone(corpus, choice.path)))
      chosen.lost.push(choice);
  }
  if (missing.length > 0)
    run.warn({
      code: "doubtful_choice",
      message: `Chosen, but not among the workspace's files: ${listSome(missing, 5)}.`,
      remedy: byCommand("`repobrief tree --why PATH` says why."),
    });
  if (gone.length > 0)
    run.warn({
      code: "doubtful_choice",
      message: `Chosen, but no longer in its file: ${listSome(gone, 5)}.`,
    });
  for (const [choice, indexes] of groupBy([...files.keys()], (index) => owners[index])) {
    const own = indexes.map((index) => files[index] as CorpusFile);
    if (choice?.mode === "full" && own[0]?.path === choice.path) chosen.files.push({ file: own[0] });
    else if (choice) chosen.groups.push({ ...choice, files: own });
  }
  return chosen;
}

export function lostChoices(choices: readonly Choice[], place: FromFolder): RepobriefError {
  const lost = choices.map((choice) => seenFrom(place, choice));
  const listed = listSome(
    lost.map((choice) => printablePath(formatChoice(choice))),
    5,
  );
  const dropped = printablePath(formatChoice({ path: lost[0]?.path ?? "", mode: "auto" }));
  return new RepobriefError(
    "path_not_found",
    `No file is left for ${listed}. If it was renamed, what it held back would be shown.`,
    "Make the choice for the new path instead.",
    { remedy: byCommand(`If the files were deleted, add --set ${dropped}.`) },
  );
}

/**
 * Whether a path without usable files is gone. An emptied folder counts, since a rename
 * leaves ignored files behind.
 */
async function isGone(corpus: Corpus, path: string): Promise<boolean> {
  // A search of the team index reads only the likeliest repositories.
  const [files, repo] = [await corpus.files(), splitTeamPath(path)?.repo];
  if (files.length === 0 || (files[0]?.repo && !files.some((file) => file.repo === repo))) return false;
  const { status } = await corpus.explain({ repo: "", path });
  if (status === "ignored" || status === "skipped") return false;
  return !(await corpus.skipped()).some((skip) => isWithin(skip.path, path));
}
