import type { FromFolder } from "../../../core/current-folder.js";
import type { PackFileLoader } from "../pack-file.js";
import type { Candidate } from "./candidates.js";
import type { Copies } from "./copies.js";
import type { Tuning } from "./tuning.js";

/** The inputs of the steps that follow the choice of source. */
export interface KnapsackState {
  candidates: readonly Candidate[];
  corpus: FromFolder;
  loader: PackFileLoader;
  copies: Copies;
  tuning: Tuning;
}
