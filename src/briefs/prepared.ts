import type { Brief } from "../pack/plan/brief.js";

/** A brief, and the same facts as data. */
export interface Prepared<Details> extends Brief {
  details: Details;
}
