import type { SavedSelection } from "../core/choices.js";
import { choicesOf, selectionNamed } from "./choices.js";
import type { RequestContext } from "./request-context.js";
import type { Parsed } from "./requests.js";

export interface Selections {
  /** All of the workspace's, by name. */
  selections: SavedSelection[];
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
  return { selections: store.selections() };
}

export async function deleteSelection(
  { resources: { store } }: RequestContext,
  { name }: Parsed<"deleteSelection">,
): Promise<Selections> {
  await store.write("deleteSelection", selectionNamed(store, name).name);
  return { selections: store.selections() };
}
