import { type Disguise, disguise, padded } from "../masks.js";

/** Valid Swift that the grammar rejects. */
const DISGUISES: readonly Disguise[] = [
  // The grammar accepts directives only where an expression could be. They become comments that
  // the query recognizes by `#`.
  [/#(?<=^[ \t]{0,80}#)(?:if|elseif|else|endif|warning|error)\b.*/gm, padded("//#")],
  // An empty tuple as an argument becomes a name.
  [/\(\)(?<=[(,:] ?\(\))(?=[,)])/g, () => "VV"],
  // Syntax that is newer than the grammar.
  [/\bnonisolated\((?:unsafe|nonsending)\)/g, padded("nonisolated")],
  [/\bthrows\([\w. ]+\)/g, padded("throws")],
  [/(?<=[:=>] )(?:sending|isolated|consume)(?= (?!as\b|is |else )[\w@([])/g, padded("")],
];

export function mask(text: string): string {
  return disguise(text, DISGUISES);
}
