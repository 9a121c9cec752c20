import type { PlacedSymbol } from "../layout.js";
import type { Call } from "./call.js";
import type { FrameworkFile } from "./file.js";

/** Reads one call. Returning true stops later rules from reading the same call. */
export type CallReader = (call: Call, file: FrameworkFile) => unknown;

/** Reads the calls, annotations and other uses of some names. */
export interface CallRule {
  /** A pattern for the whole name. */
  calls: string;
  /** A pattern for the names before the call. For example, `/http$/` matches `this.http`. */
  on?: RegExp;
  /** If set, the call must be an annotation, a decorator or an attribute. Otherwise it must not be. */
  isAnnotation?: true;
  /** If set, the name is also read without arguments, as a variable or a property is. */
  isValue?: true;
  read: CallReader;
}

/** Reads each match of a global pattern outside comments. */
export interface TextRule {
  text: RegExp;
  match(match: RegExpExecArray, file: FrameworkFile): void;
}

/** Reads the symbols whose names match. */
export interface SymbolRule {
  symbols: RegExp;
  visit(symbol: PlacedSymbol, file: FrameworkFile): void;
}

/** One framework, or several that are written alike. CONTRIBUTING.md says how to add one. */
export interface Framework {
  /** The languages, as `languageOf` names them. */
  languages: readonly string[];
  /** A pattern that a file's text must match for the rules to apply. */
  needs?: RegExp;
  rules: readonly (CallRule | TextRule | SymbolRule)[];
}

export type Frameworks = Readonly<Record<string, Framework>>;

export const SCRIPT = ["javascript", "typescript"];
export const JVM = ["java", "kotlin", "scala"];
export const ANY = [...SCRIPT, ...JVM, "python", "ruby", "php", "go", "rust", "csharp", "elixir", "swift"];
