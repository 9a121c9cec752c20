/** How a language spells names and chains them. The patterns must be sticky. */
export interface Syntax {
  word: RegExp;
  /** The operator between a value and its member. */
  accessor: RegExp;
  /** `self` has the words for the current instance or type, and `base` those for its supertype. */
  self: readonly string[];
  base: readonly string[];
  /** The text that may precede the main name of a type or value, such as `new`, `*` or `Promise<`. */
  lead: RegExp;
  /** Members whose result can be treated as their receiver, such as `unwrap`. */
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
