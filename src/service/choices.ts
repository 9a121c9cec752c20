import { toTarget } from "../config/real-path.js";
import type { Choice, SavedSelection } from "../core/choices.js";
import { RepobriefError } from "../core/errors.js";
import type { Store } from "../store/store.js";
import { listSome, nearest } from "../text/wording.js";
import type { Parsed } from "./requests.js";

/** A request's saved selection, and then its own choices, which so take the place of those for the same path. */
export function choicesOf(
  store: Store,
  { selection, choices = [] }: Pick<Parsed<"context">, "selection" | "choices">,
): Choice[] {
  const own = choices.map(({ path, mode }) => ({ path: toTarget(store.layout.root, path), mode }));
  return lastOfEachPath([
    ...(selection === undefined ? [] : selectionNamed(store, selection).choices),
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

export function selectionNamed(store: Store, name: string): SavedSelection {
  const { selections: saved, damaged } = store.selections();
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
