import type { SavedSelection } from "../core/choices.js";
import { choicesOf, damagedSelection, selectionNamed } from "./choices.js";
import type { RequestContext } from "./request-context.js";
import type { Parsed } from "./requests.js";

export interface Selections {
  /** All of the workspace's, by name. */
  selections: SavedSelection[];
}

export function getSelections({ resources, run }: RequestContext): Selections {
  const { selections, damaged } = resources.store.selections();
  for (const { message, hint } of damaged.map(damagedSelection)) run.warn(`${message} ${hint}`);
  return { selections };
}

export async function saveSelection(
  context: RequestContext,
  { name, choices }: Parsed<"saveSelection">,
): Promise<Selections> {
  const { store } = context.resources;
  context.requireLastingHome();
  await store.write("saveSelection", {
    name,
    choices: choicesOf(store, { choices }),
    updatedAt: store.clock.now(),
  });
  return getSelections(context);
}

export async function deleteSelection(
  context: RequestContext,
  { name }: Parsed<"deleteSelection">,
): Promise<Selections> {
  const { store } = context.resources;
  const isDamaged = store.selections().damaged.includes(name);
  await store.write("deleteSelection", isDamaged ? name : selectionNamed(store, name).name);
  return getSelections(context);
}
