/** How a language spells names and chains them. The patterns must be sticky. */
export interface Syntax {
  word: RegExp;
  /** What stands between a value and its member. */
  accessor: RegExp;
  /** Words for the current instance or type, and for its supertype. */
  self: readonly string[];
  base: readonly string[];
  /** What may precede the name that matters in a type or a value: `new`, `*`, `Promise<`. */
  lead: RegExp;
  /** Members whose result can be taken for their receiver, such as `unwrap`. */
  passing: readonly string[];
  /** Whether a local variable is in scope before its declaration. */
  hoists: boolean;
}

export const USUAL_SYNTAX: Syntax = {
  word: /[\p{L}_$][\p{L}\p{N}_$]*/uy,
  accessor: /\.(?!\.)/y,
  self: ["this"],
  base: ["super"],
  lead: /(?:[(\s]|new\b)*/y,
  passing: [],
  hoists: false,
};
