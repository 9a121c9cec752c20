import { required } from "../core/collections.js";
import type { FileRef } from "../core/files.js";
import type { Outline } from "../core/outline.js";
import { needsWholeFile } from "../secrets/excerpts.js";
import type { SecretGuard } from "../secrets/guard.js";
import { findSecrets } from "../secrets/secrets.js";
import type { Corpus } from "../snapshot/corpus.js";
import type { DocumentFeatures } from "../snapshot/features.js";

/**
 * Reads the texts and outlines that an answer is made from. Passing a file's features
 * saves scanning it for secrets.
 */
export interface TextSource {
  text(file: FileRef, features?: DocumentFeatures): Promise<string>;
  outlines(
    files: readonly FileRef[],
    features?: readonly (DocumentFeatures | undefined)[],
  ): Promise<Outline[]>;
}

/** Each cached outline is scanned once. An outline with nothing to redact maps to itself. */
const redactedOutlines = new WeakMap<Outline, Outline>();

/**
 * Wraps a corpus so that its texts are redacted. Line numbers are preserved, so
 * outlines and chunks stay valid.
 */
export function redactedCorpus(corpus: Corpus, guard: SecretGuard): TextSource {
  return {
    async text(file: FileRef, features?: DocumentFeatures): Promise<string> {
      const text = await corpus.text(file);
      return features?.secrets.length === 0 ? text : guard.clean(text);
    },
    async outlines(files, features): Promise<Outline[]> {
      const outlines = [...(await corpus.outlines(files))];
      for (const [at, file] of guard.mode === "redact" ? files.entries() : []) {
        const outline = required(outlines[at], "an outline");
        if (isKnownClean(outline, features?.[at])) continue;
        const redacted =
          redactedOutlines.get(outline) ?? (await redactOutline(outline, guard, () => corpus.text(file)));
        redactedOutlines.set(outline, redacted);
        outlines[at] = redacted;
      }
      return outlines;
    },
  };
}

/** Whether it is known, without a scan, that no text of a file's outline holds a secret. */
export function isKnownClean(outline: Outline, features: DocumentFeatures | undefined): boolean {
  return features
    ? !features.outlineHasSecrets && features.secrets.length === 0
    : redactedOutlines.get(outline) === outline;
}

async function redactOutline(
  outline: Outline,
  guard: SecretGuard,
  read: () => Promise<string>,
): Promise<Outline> {
  const texts = [...textsOf(outline)];
  // One scan of all the texts is much faster than a scan of each.
  const suspects = findSecrets(texts.join("\n")).length > 0 ? texts : texts.filter(needsWholeFile);
  const changed = new Map<string, string>();
  for (const text of suspects) {
    const cleaned = await guard.cleanExcerpt(text, read);
    if (cleaned !== text) changed.set(text, cleaned);
  }
  return changed.size > 0 ? mapTexts(outline, (text) => changed.get(text) ?? text) : outline;
}

function textsOf(outline: Outline): Set<string> {
  const texts = new Set<string>();
  mapTexts(outline, (text) => {
    texts.add(text);
    return text;
  });
  return texts;
}

/**
 * Transforms every text of an outline that an answer may show. Names are included, as a heading or a
 * quoted key can hold any text.
 */
function mapTexts(outline: Outline, change: (text: string) => string): Outline {
  return {
    ...outline,
    symbols: outline.symbols.map((symbol) => {
      const copy = { ...symbol, name: change(symbol.name), signature: change(symbol.signature) };
      for (const key of ["parent", "type", "doc"] as const) if (symbol[key]) copy[key] = change(symbol[key]);
      for (const key of ["extends", "implements"] as const)
        if (symbol[key]) copy[key] = symbol[key].map(change);
      return copy;
    }),
    imports: outline.imports.map((each) => ({ ...each, source: change(each.source) })),
    exports: outline.exports.map((each) => ({
      ...each,
      name: change(each.name),
      ...(each.source && { source: change(each.source) }),
    })),
  };
}
