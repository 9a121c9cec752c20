import { useLayoutEffect, useState } from "react";
import type { Choice } from "../../src/core/choices.js";
import { getOrCreate } from "../../src/core/collections.js";
import { type Draft, draftOf, hashOf, routeOf } from "./address.js";
import { announce } from "./news.js";
import { arrivedLink, currentRoute, edit, subscribeToRoute } from "./route.js";
import { persistentStore, Store, useStore } from "./store.js";

/**
 * What the browser stores for one workspace, shared by all tabs. `undo` and `redo` have one step per line, latest last.
 */
type StoredDraft = Record<"draft" | "undo" | "redo", Store<string>>;

const MAX_STEPS = 100;
/** Marks a step that holds the whole draft. Other steps hold only the selection, and so leave the task alone. */
const WHOLE = "*";

const storedByWorkspace = new Map<string, StoredDraft>();
let stored: StoredDraft = { draft: new Store(""), undo: new Store(""), redo: new Store("") };

function textOf(draft: Partial<Draft>): string {
  return hashOf({ ...routeOf(""), ...draft });
}

function hasWork({ task, choices, like, overview }: Draft): boolean {
  return task.trim() + like + overview !== "" || choices.length > 0;
}

/** Loads the workspace's draft, and stores each change to it. Returns false until the draft is loaded. */
export function useDraft(workspace: string): boolean {
  const [[isOpen, setOpen], link] = [useState(false), useStore(arrivedLink)];
  useLayoutEffect(() => {
    const storeOf = (name: string): Store<string> => persistentStore(`${name} ${workspace}`);
    stored = getOrCreate(storedByWorkspace, workspace, () => ({
      draft: storeOf("draft"),
      undo: storeOf("undo"),
      redo: storeOf("redo"),
    }));
    const { draft } = stored;
    const shown = (): string => textOf(draftOf(currentRoute()));
    const load = (): void => {
      if (shown() !== draft.value) edit(draftOf(routeOf(draft.value)));
    };
    load();
    const stops = [
      draft.subscribe(load),
      subscribeToRoute(() => shown() === draft.value || draft.set(shown())),
    ];
    setOpen(true);
    return () => {
      for (const stop of stops) stop();
      // The message is cleared, because its Undo would act on the next workspace.
      announce("");
    };
  }, [workspace, setOpen]);
  useLayoutEffect(() => {
    if (!link) return;
    arrivedLink.set(undefined);
    applyLink(draftOf(link));
  }, [link]);
  return isOpen;
}

/**
 * Applies a followed link. A link with a task or a selection must give exactly that prompt, so it replaces the draft.
 * Any other link only sets the fields that it has.
 */
function applyLink(linked: Draft): void {
  const own = draftOf(currentRoute());
  if (!hasWork(linked)) {
    edit(Object.fromEntries(Object.entries(linked).filter(([, value]) => value.length > 0)));
    return;
  }
  const isReplaced = hasWork(own) && textOf(own) !== textOf(linked);
  if (isReplaced) record(true);
  edit(linked);
  if (isReplaced) announce("The link has replaced your task and selection.", { label: "Undo", act: undo });
}

function push(steps: Store<string>, isWhole: boolean): void {
  const { choices, selection } = currentRoute();
  const step = isWhole ? WHOLE + textOf(draftOf(currentRoute())) : textOf({ choices, selection });
  steps.set([...steps.value.split("\n").filter(Boolean), step].slice(-MAX_STEPS).join("\n"));
}

function record(isWhole: boolean): void {
  push(stored.undo, isWhole);
  stored.redo.set("");
  announce("");
}

function step(from: Store<string>, to: Store<string>): void {
  const steps = from.value.split("\n");
  const last = steps.pop();
  if (!last) return;
  const isWhole = last.startsWith(WHOLE);
  const earlier = routeOf(isWhole ? last.slice(WHOLE.length) : last);
  push(to, isWhole);
  from.set(steps.join("\n"));
  edit(isWhole ? draftOf(earlier) : { choices: earlier.choices, selection: earlier.selection });
  announce("");
}

export function undo(): void {
  step(stored.undo, stored.redo);
}

export function redo(): void {
  step(stored.redo, stored.undo);
}

export function useUndo(): { canUndo: boolean; canRedo: boolean } {
  return { canUndo: useStore(stored.undo) !== "", canRedo: useStore(stored.redo) !== "" };
}

/** Every change that the user makes to the selection comes through here, so that it can be undone. */
export function choose(
  change: (choices: readonly Choice[]) => readonly Choice[],
  selection = currentRoute().selection,
): void {
  const before = currentRoute();
  const choices = change(before.choices);
  if (textOf({ choices, selection }) === textOf({ choices: before.choices, selection: before.selection }))
    return;
  record(false);
  edit({ choices, selection });
}
