import type { Choice, SavedSelection } from "../../core/choices.js";
import { RepobriefError } from "../../core/errors.js";
import { isWithin } from "../../core/paths.js";
import type { FollowedChoice } from "../../queries/follow-choices.js";
import { choicesOf, damagedSelection, isSavedIn, selectionNamed, selectionsIn } from "../choices.js";
import { ON_DISK, type RequestContext } from "../request-context.js";
import type { Parsed } from "../requests.js";

export interface Selections {
  /** All of the workspace's selections, sorted by name. */
  selections: SavedSelection[];
}

export function getSelections({ resources, run }: RequestContext): Selections {
  const { selections, damaged } = selectionsIn(resources.store, run.currentFolder);
  for (const { message, hint } of damaged.map(damagedSelection)) run.warn(`${message} ${hint}`);
  return { selections };
}

export interface FollowedChoices {
  /** A result for each given choice, in the same order. */
  choices: FollowedChoice[];
}

export async function followChoices(
  context: RequestContext,
  { choices }: Parsed<"followChoices">,
): Promise<FollowedChoices> {
  const [{ corpus }, query] = await Promise.all([
    context.corpus(ON_DISK),
    import("../../queries/follow-choices.js"),
  ]);
  const own = choices.flatMap((choice) => choicesOf(context.resources.store, { choices: [choice] }));
  return { choices: await query.followChoices(corpus, own, context.run) };
}

/** Adds an anchor to each line range that has none. */
async function anchored(context: RequestContext, choices: readonly Choice[]): Promise<Choice[]> {
  const bare = choices.filter(({ path, anchor }) => anchor === undefined && /:\d+(-\d+)?$/.test(path));
  const followed = bare.length > 0 ? (await followChoices(context, { choices: bare })).choices : [];
  return choices.map((choice) => {
    const { path, anchor } = followed[bare.indexOf(choice)] ?? {};
    return path && anchor ? { ...choice, path, anchor } : choice;
  });
}

export async function saveSelection(
  context: RequestContext,
  { name, choices }: Parsed<"saveSelection">,
): Promise<Selections> {
  const { store } = context.resources;
  context.requireLastingHome();
  const [folder, chosen] = [ownerOf(context, name), await anchored(context, choicesOf(store, { choices }))];
  if (chosen.some(({ path }) => !isWithin(path, folder)))
    throw new RepobriefError(
      "path_outside_workspace",
      `The selection ${JSON.stringify(name)} was saved for this folder alone, and cannot name paths outside it.`,
      "Choose another name, or delete that selection first.",
    );
  await store.writeFor(folder, "saveSelection", {
    name,
    choices: chosen.map(({ path, ...rest }) => ({
      path: folder === "" ? path : path.slice(folder.length + 1),
      ...rest,
    })),
    updatedAt: store.clock.now(),
  });
  return getSelections(context);
}

export async function deleteSelection(
  context: RequestContext,
  { name }: Parsed<"deleteSelection">,
): Promise<Selections> {
  const { store } = context.resources;
  const folder = ownerOf(context, name);
  const isDamaged = store.selections(folder).damaged.includes(name);
  await store.writeFor(
    folder,
    "deleteSelection",
    isDamaged ? name : selectionNamed(store, name, context.run.currentFolder).name,
  );
  return getSelections(context);
}

/**
 * Returns the folder that owns a selection's name: the current folder if it has such a selection, and otherwise the
 * root.
 */
function ownerOf({ resources: { store }, run: { currentFolder } }: RequestContext, name: string): string {
  return isSavedIn(store.selections(currentFolder), name) ? currentFolder : "";
}
