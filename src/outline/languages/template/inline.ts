import { type Outline, qualifiedName } from "../../../core/outline.js";
import type { Lines } from "../../../text/lines.js";
import type { Captures } from "../../captures.js";
import { blank } from "./code.js";
import { angular } from "./engines/components.js";
import type { Lookup } from "./mentions.js";
import { templateUses } from "./read.js";

/** Adds the mentions of each `@template` capture, which is an Angular template in a class decorator. */
export function addInlineTemplates(outline: Outline, captures: Captures, lines: Lines): void {
  for (const { startIndex, endIndex } of captures.named("template")) {
    const at = lines.lineAt(startIndex);
    const owner = outline.symbols.find(
      ({ kind, line, endLine }) => kind === "class" && line <= at && at <= endLine,
    );
    const markup = blank(lines.text.slice(0, endIndex - 1), [{ start: 0, end: startIndex + 1 }]);
    // A host component inside a test is not a symbol, but its tags still count.
    const lookup = (): ReturnType<Lookup> => (owner ? { memberOf: qualifiedName(owner) } : "local");
    outline.uses = templateUses(lines, angular, { outline, markup, lookup }).uses;
  }
}
