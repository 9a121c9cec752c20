import { hashOf, type Route, routeOf } from "./address.js";
import { Store, useStore } from "./store.js";

/** Browsers refuse to change the address as often as someone types. */
const WRITE_MS = 300;

const route = new Store(routeOf(location.hash));
let timer: ReturnType<typeof setTimeout> | undefined;

export function useRoute(): Route {
  return useStore(route);
}

export function currentRoute(): Route {
  return route.value;
}

function write(): void {
  clearTimeout(timer);
  timer = undefined;
  history.replaceState(null, "", hashOf(route.value));
}

/** Changes the present entry of the browser's history. */
export function edit(change: Partial<Route>): void {
  route.set({ ...route.value, ...change });
  if (timer !== undefined) return;
  write();
  timer = setTimeout(write, WRITE_MS);
}

/** Makes a new entry, which Back undoes. */
export function go(change: Partial<Route>): void {
  write();
  const next = { ...route.value, ...change };
  if (hashOf(next) !== hashOf(route.value)) history.pushState(null, "", hashOf(next));
  route.set(next);
}

export function openFile(file: string, lines = ""): void {
  go({ view: "search", file, lines });
}

/** A link that signs in can also be pasted into a tab that is open, which then keeps its view. */
export async function followAddress(signIn: (hash: string) => Promise<void> | undefined): Promise<void> {
  const read = async (): Promise<void> => {
    const signingIn = signIn(location.hash);
    if (!signingIn) route.set(routeOf(location.hash));
    write();
    await signingIn;
  };
  addEventListener("popstate", read);
  await read();
}
