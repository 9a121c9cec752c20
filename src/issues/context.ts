import type { Run } from "../core/run.js";
import type { Store } from "../store/store.js";

/** What fetching and syncing issues need of a request. */
export interface IssueContext {
  root: string;
  run: Run;
  resources: { store: Store };
  /** Throws if what is stored now would be lost when the process ends. */
  requireLastingHome(): void;
}
