import type { Preface } from "../pack/plan/preface.js";

/** A preface, and the same facts as data. */
export interface Prepared<Details> extends Preface {
  details: Details;
}
