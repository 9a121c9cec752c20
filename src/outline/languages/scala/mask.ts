import { type Disguise, disguise, padded } from "../masks.js";

/** Valid Scala that the grammar rejects or misreads. */
const DISGUISES: readonly Disguise[] = [
  [/^package [\w.]+(?:\n+package (?!object\b)[\w.]+$)+/gm, joinPackages],
  // An enum's modifier becomes an annotation.
  [/\b(?:private|protected)(?:\[\w+\])?(?= enum )/g, padded("@", "a")],
  // The unit value as a pattern.
  [/(?<=\bcase )\(\)|(?<=\()\(\)(?=\))/g, () => "00"],
  // A given's type parameters are rewritten in the older syntax.
  [/ =>(?<=\bgiven \[.{1,200}\] =>)/g, padded(":")],
  // A superclass's second list of arguments.
  [/\(\)(?=\()(?<=\bextends [\w.]{1,80}(?:\[[^\n()]{1,200}\])?\(\))/g, padded("")],
  // `end` as a name.
  [/\bend(?= (?:[-+*]|match \{))/g, (word) => word.toUpperCase()],
  // An existential type becomes a refinement.
  [/\bforSome(?= \{)/g, padded("")],
];

export function mask(text: string): string {
  return disguise(text, DISGUISES);
}

/** Joins `package a` and `package b` into `package a.b`. The line breaks move in front of the name. */
function joinPackages(clauses: string): string {
  const name = clauses.replace(/\n+package /g, ".").slice("package ".length);
  const breaks = clauses.replace(/[^\n]/g, "");
  return `package${breaks}`.padEnd(clauses.length - name.length) + name;
}
