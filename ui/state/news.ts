import { Store } from "./store.js";

/** Something that the user can do about a message. */
export interface Remedy {
  label: string;
  act(): void;
}

/** The latest message to the user, which is shown over any view. Empty text means that there is none. */
export const news = new Store<{ text: string; remedy?: Remedy }>({ text: "" });

export function announce(text: string, remedy?: Remedy): void {
  news.set({ text, remedy });
}
