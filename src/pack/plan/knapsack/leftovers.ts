import type { Sheets } from "../sheet.js";
import type { Copies } from "./copies.js";
import type { Prospect } from "./prospects.js";
import type { Tuning } from "./tuning.js";

/** What the steps after the choice of source work with. */
export interface Leftovers {
  prospects: readonly Prospect[];
  sheets: Sheets;
  copies: Copies;
  tuning: Tuning;
}
