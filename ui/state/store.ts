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

/** Creates a store that is saved in `localStorage` and shared by all tabs. Empty text means no value. */
export function persistentStore(key: string): Store<string> {
  const name = `repobrief ${key}`;
  const storage = localStorageIfAllowed();
  const store = new Store(storage?.getItem(name) ?? "");
  let isFromOtherTab = false;
  store.subscribe(() => {
    // Writing back a value from another tab could overwrite what that tab has written since.
    if (storage && !isFromOtherTab) save(storage, name, store.value);
  });
  addEventListener("storage", (event) => {
    if (event.key !== name) return;
    isFromOtherTab = true;
    store.set(event.newValue ?? "");
    isFromOtherTab = false;
  });
  return store;
}

/** Whether the browser has refused to save something because its storage is full. */
export const isStorageFull = new Store(false);

function save(storage: Storage, name: string, value: string): void {
  try {
    if (value) storage.setItem(name, value);
    else storage.removeItem(name);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    isStorageFull.set(true);
  }
}

export function canPersist(): boolean {
  return localStorageIfAllowed() !== undefined;
}

function localStorageIfAllowed(): Storage | undefined {
  try {
    return localStorage;
  } catch (error) {
    // The browser blocks storage. The page still works, but forgets its state on a reload.
    if (error instanceof DOMException) return undefined;
    throw error;
  }
}
