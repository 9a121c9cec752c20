import { toTarget } from "../config/real-path.js";
import type { Choice, SavedSelection } from "../core/choices.js";
import { RepobriefError } from "../core/errors.js";
import { compareText, joinPath } from "../core/paths.js";
import type { StoredSelections } from "../store/selections.js";
import type { Store } from "../store/store.js";
import { listSome, nearest } from "../text/wording.js";
import type { Parsed } from "./requests.js";

/** Combines a request's saved selection with its own choices, which override saved choices for the same path. */
export function choicesOf(
  store: Store,
  { selection, choices = [] }: Pick<Parsed<"context">, "selection" | "choices">,
  folder = "",
): Choice[] {
  const own = choices.map((choice) => ({ ...choice, path: toTarget(store.layout.root, choice.path) }));
  return lastOfEachPath([
    ...(selection === undefined ? [] : selectionNamed(store, selection, folder).choices),
    ...own,
  ]);
}

export function lastOfEachPath(choices: readonly Choice[]): Choice[] {
  return [...new Map(choices.map((choice) => [choice.path, choice])).values()];
}

export function damagedSelection(name: string): RepobriefError {
  const hint = "Save it again, or delete it with `repobrief selections delete`.";
  return new RepobriefError("storage_failed", `The selection ${JSON.stringify(name)} is damaged.`, hint);
}

/**
 * Lists the selections that are visible from a folder. Those saved when that folder was the workspace take precedence.
 */
export function selectionsIn(store: Store, folder: string): StoredSelections {
  const all = store.selections();
  if (folder === "") return all;
  const own = store.selections(folder);
  const isFree = (name: string): boolean => !isSavedIn(own, name);
  const fromRoot = own.selections.map((selection) => ({
    ...selection,
    choices: selection.choices.map((choice) => ({ ...choice, path: joinPath(folder, choice.path) })),
  }));
  return {
    selections: [...fromRoot, ...all.selections.filter(({ name }) => isFree(name))].sort((a, b) =>
      compareText(a.name, b.name),
    ),
    damaged: [...own.damaged, ...all.damaged.filter(isFree)],
  };
}

export function isSavedIn({ selections, damaged }: StoredSelections, name: string): boolean {
  return damaged.includes(name) || selections.some((each) => each.name === name);
}

export function selectionNamed(store: Store, name: string, folder: string): SavedSelection {
  const { selections: saved, damaged } = selectionsIn(store, folder);
  if (damaged.includes(name)) throw damagedSelection(name);
  const found = saved.find((each) => each.name === name);
  if (found) return found;
  const names = saved.map((each) => each.name);
  const guess = nearest(name, names);
  const known =
    names.length > 0
      ? `It has: ${listSome(names, 12)}.`
      : "Save one on the web page, or with `repobrief selections save`.";
  const message = `The workspace has no selection named ${JSON.stringify(name)}.`;
  throw new RepobriefError("selection_not_found", message, guess ? `Did you mean ${guess}?` : known);
}
