import { AnchoredText } from "../../core/anchors.js";
import type { Choice } from "../../core/choices.js";
import { RepobriefError } from "../../core/errors.js";
import type { CorpusFile } from "../../core/files.js";
import { findPath } from "../../core/lists.js";
import type { LineRange } from "../../core/outline.js";
import { parseRange } from "../../core/ranges.js";
import { redactSecrets } from "../../secrets/secrets.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { resolvePart, splitPart } from "./parts.js";

/** Where a chosen symbol or range of lines is now. */
export interface ChosenPart {
  file: CorpusFile;
  /** The list is empty if the file no longer has that code. */
  parts: LineRange[];
  /** False if only one end of an anchored range was found. */
  isSure: boolean;
  /** Whether the part was chosen as a range of lines. */
  isRange: boolean;
}

const texts = new WeakMap<CorpusFile, AnchoredText>();

/** The text is redacted first, because anchors appear in links and commands. */
export async function anchoredText(corpus: Corpus, file: CorpusFile): Promise<AnchoredText> {
  const text = texts.get(file) ?? new AnchoredText(redactSecrets(await corpus.text(file)));
  texts.set(file, text);
  return text;
}

/** Returns undefined unless the choice names a part of a usable file. */
export async function findChosenPart(corpus: Corpus, choice: Choice): Promise<ChosenPart | undefined> {
  let found: ChosenPart | undefined;
  for (const { path, part } of choice.mode === "full" ? splitPart(choice.path) : []) {
    const file = findPath(await corpus.files(), path);
    if (!file) continue;
    const range = part.startsWith(":") ? parseRange(part.slice(1)) : undefined;
    found = { file, parts: [], isSure: true, isRange: range !== undefined };
    if (range && choice.anchor) {
      const located = (await anchoredText(corpus, file)).locate(range, choice.anchor);
      if (!located) return found;
      const { isSure, ...lines } = located;
      return { ...found, isSure, parts: [lines] };
    }
    try {
      return { ...found, parts: (await resolvePart(corpus, file, part)).parts };
    } catch (error) {
      const isMissing =
        error instanceof RepobriefError && /^(symbol_not_found|invalid_request)$/.test(error.code);
      if (!isMissing) throw error;
    }
  }
  return found;
}
