import type { GitNotes } from "../workspace/git/history.js";
import { packJson, unlessDamaged, unpackJson } from "./packed-json.js";
import type { Store } from "./store.js";

/** One workspace's notes on git. They are artifacts, and so are evicted as artifacts are. */
export function gitNotesOf(store: Store): GitNotes {
  const keyOf = (name: string): string => `git ${store.layout.root} ${name}`;
  return {
    get: <T>(name: string): T | undefined => {
      const row = store.artifact(keyOf(name));
      return row && unlessDamaged(unpackJson<T>, row.data)?.value;
    },
    put: (entries) => {
      const made = Object.entries(entries).map(([name, value]) => ({
        key: keyOf(name),
        data: packJson(value),
      }));
      return store.write("saveArtifacts", made, [], store.clock.now());
    },
  };
}
