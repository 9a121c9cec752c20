import { type Disguise, disguise, padded } from "../masks.js";

/** Valid Swift that the grammar rejects. */
const DISGUISES: readonly Disguise[] = [
  // Directives are read only where an expression could stand. The query knows these comments by their `#`.
  [/#(?<=^[ \t]{0,80}#)(?:if|elseif|else|endif|warning|error)\b.*/gm, padded("//#")],
  // The empty tuple as an argument, as a name.
  [/\(\)(?<=[(,:] ?\(\))(?=[,)])/g, () => "VV"],
  // Newer than the grammar.
  [/\bnonisolated\((?:unsafe|nonsending)\)/g, padded("nonisolated")],
  [/\bthrows\([\w. ]+\)/g, padded("throws")],
  [/(?<=[:=>] )(?:sending|isolated|consume)(?= (?!as\b|is |else )[\w@([])/g, padded("")],
];

export function mask(text: string): string {
  return disguise(text, DISGUISES);
}
