import type { PackFileLoader } from "../pack-file.js";
import type { Candidate } from "./candidates.js";
import type { Copies } from "./copies.js";
import type { Tuning } from "./tuning.js";

/** What the steps after the choice of source work with. */
export interface KnapsackState {
  candidates: readonly Candidate[];
  loader: PackFileLoader;
  copies: Copies;
  tuning: Tuning;
}
