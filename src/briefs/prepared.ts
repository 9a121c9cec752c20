import type { Brief } from "../pack/plan/brief.js";

/** A brief, with the same facts as structured data for the reply. */
export interface Prepared<Details> extends Brief {
  details: Details;
}
