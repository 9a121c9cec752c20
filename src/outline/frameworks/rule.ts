import type { PlacedSymbol } from "../layout.js";
import type { Call } from "./call.js";
import type { FrameworkFile } from "./file.js";

/** True keeps later rules from reading the same call. */
export type CallReader = (call: Call, file: FrameworkFile) => unknown;

/** Reads the calls, annotations and other uses of some names. */
export interface CallRule {
  /** A pattern for the whole name. */
  calls: string;
  /** What the names before it must match, as `this.http` does `/http$/`. */
  on?: RegExp;
  /** Whether it must be an annotation, a decorator or an attribute. Otherwise it must not be. */
  isAnnotation?: true;
  /** Whether it is read without arguments too, as a variable or a property is. */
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
  /** As `languageOf` names them. */
  languages: readonly string[];
  /** What a file's text must match. */
  needs?: RegExp;
  rules: readonly (CallRule | TextRule | SymbolRule)[];
}

export type Frameworks = Readonly<Record<string, Framework>>;

export const SCRIPT = ["javascript", "typescript"];
export const JVM = ["java", "kotlin", "scala"];
export const ANY = [...SCRIPT, ...JVM, "python", "ruby", "php", "go", "rust", "csharp", "elixir", "swift"];
