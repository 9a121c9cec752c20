import { draftOf, hashOf, type Route, routeOf } from "./address.js";
import { canPersist, Store, useStore } from "./store.js";

/** Browsers limit how often the URL may change, so changes from typing are throttled. */
const WRITE_MS = 300;

/** Marks the history entries that this page wrote. Any other entry comes from a link that the user followed. */
const OWN = "own";

const route = new Store(routeOf(location.hash));
let timer: ReturnType<typeof setTimeout> | undefined;

/** A followed link whose task and selection have not been applied yet. */
export const arrivedLink = new Store<Route | undefined>(undefined);
/** Counts navigations. After each one, an open file scrolls to its chosen line. */
export const navigationCount = new Store(0);
export const subscribeToRoute = route.subscribe;

export function useRoute(): Route {
  return useStore(route);
}

export function currentRoute(): Route {
  return route.value;
}

function write(): void {
  clearTimeout(timer);
  timer = undefined;
  history.replaceState(arrivedLink.value ? null : OWN, "", hashOf(arrivedLink.value ?? route.value));
}

/** Changes the route, and replaces the current entry in the browser's history. */
export function edit(change: Partial<Route>): void {
  route.set({ ...route.value, ...change });
  if (timer !== undefined) return;
  write();
  timer = setTimeout(write, WRITE_MS);
}

/** Changes the route, and adds a history entry, so that Back undoes the change. */
export function go(change: Partial<Route>): void {
  write();
  const next = { ...route.value, ...change };
  if (hashOf(next) !== hashOf(route.value)) history.pushState(OWN, "", hashOf(next));
  route.set(next);
  navigationCount.set(navigationCount.value + 1);
}

/** A position in a file: the lines to mark, the line to scroll to if it is not the first, and the symbol to select. */
export type Spot = Partial<Pick<Route, "lines" | "at" | "symbol">>;

/** An empty path closes the file. */
export function openFile(file: string, { lines = "", at = "", symbol = "" }: Spot = {}): void {
  go({ view: "search", file, lines, at, symbol });
}

/**
 * Keeps the route in step with the URL. A sign-in link may also be pasted into an open tab, which then keeps its view.
 */
export async function followAddress(signIn: (hash: string) => Promise<void> | undefined): Promise<void> {
  const read = async (hasDraft: boolean): Promise<void> => {
    const signingIn = signIn(location.hash);
    if (!signingIn) {
      const named = routeOf(location.hash);
      route.set({ ...named, ...draftOf(route.value) });
      if (history.state !== OWN || !hasDraft) arrivedLink.set(named);
      navigationCount.set(navigationCount.value + 1);
    }
    write();
    await signingIn;
  };
  addEventListener("popstate", () => read(true));
  // If the browser blocks storage, the URL is the only place from which a reload can restore the draft.
  await read(canPersist());
}
