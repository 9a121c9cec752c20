import { useSyncExternalStore } from "react";

/** A value that outlives the components which show it. */
export class Store<T> {
  readonly #listeners = new Set<() => void>();

  constructor(public value: T) {}

  set(value: T): void {
    this.value = value;
    for (const listener of this.#listeners) listener();
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };
}

export function useStore<T>(store: Store<T>): T {
  return useSyncExternalStore(store.subscribe, () => store.value);
}

/** One that all of this site's tabs share, and that the browser keeps. Empty text stands for no value. */
export function keptStore(key: string): Store<string> {
  const name = `repobrief ${key}`;
  const storage = localStorageIfAllowed();
  const store = new Store(storage?.getItem(name) ?? "");
  store.subscribe(() => (store.value ? storage?.setItem(name, store.value) : storage?.removeItem(name)));
  addEventListener("storage", (event) => event.key === name && store.set(event.newValue ?? ""));
  return store;
}

function localStorageIfAllowed(): Storage | undefined {
  try {
    return localStorage;
  } catch (error) {
    // The browser blocks cookies. The page then works, and forgets when it is reloaded.
    if (error instanceof DOMException) return undefined;
    throw error;
  }
}
