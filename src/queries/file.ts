import { RepobriefError } from "../core/errors.js";
import { qualifiedName, rangeOf, type SymbolKind } from "../core/outline.js";
import type { Run } from "../core/run.js";
import { isNameable } from "../graph/unit.js";
import { redactedCorpus } from "../pack/redacted-corpus.js";
import { resolveTarget, unusablePath } from "../pack/select/targets.js";
import { type SecretFinding, SecretGuard, type SecretMode } from "../secrets/guard.js";
import type { Corpus } from "../snapshot/corpus.js";
import { encodingWarnings } from "../text/encodings.js";
import { shownPath } from "../text/shown-path.js";

export interface FileText {
  path: string;
  language: string;
  /** The text as a pack would show it. */
  text: string;
  /**
   * The symbols that `path#name` can refer to, in source order. `startLine` includes the symbol's comment.
   */
  symbols: { name: string; kind: SymbolKind; line: number; startLine: number; endLine: number }[];
  secrets: SecretFinding[];
}

export async function readFile(
  corpus: Corpus,
  path: string,
  secrets: SecretMode,
  run: Run,
): Promise<FileText> {
  const target = await resolveTarget(corpus, path);
  if (target.kind === "unusable") throw unusablePath(target.verdict, corpus);
  if (target.kind !== "file" || target.parts)
    throw new RepobriefError(
      "invalid_request",
      `${shownPath(corpus, path)} is not a whole file.`,
      "Name one file.",
    );
  const [{ file }, guard] = [target, new SecretGuard(secrets)];
  const [outline] = await redactedCorpus(corpus, guard).outlines([file]);
  for (const warning of encodingWarnings([file], corpus)) run.warn(warning);
  return {
    path: file.path,
    language: file.language,
    text: guard.pass(file.path, await corpus.text(file)),
    symbols: (outline?.symbols ?? []).filter(isNameable).map((symbol) => ({
      name: qualifiedName(symbol),
      kind: symbol.kind,
      line: symbol.line,
      ...rangeOf(symbol),
    })),
    secrets: guard.report(run),
  };
}
