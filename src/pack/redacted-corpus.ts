import type { FileRef } from "../core/files.js";
import type { Outline } from "../core/outline.js";
import type { SecretGuard } from "../secrets/guard.js";
import { redactSecrets } from "../secrets/secrets.js";
import type { Corpus } from "../snapshot/corpus.js";
import type { DocumentFeatures } from "../snapshot/features.js";

/** Reads what an answer's text is made from. A file's features, where they are at hand, spare the search for secrets. */
export interface TextSource {
  text(file: FileRef, features?: DocumentFeatures): Promise<string>;
  outlines(
    files: readonly FileRef[],
    features?: readonly (DocumentFeatures | undefined)[],
  ): Promise<Outline[]>;
}

/** Redaction keeps line numbers, so outlines and chunks still hold. */
export function redactedCorpus(corpus: Corpus, { mode }: SecretGuard): TextSource {
  const redacts = mode === "redact";
  return {
    async text(file: FileRef, features?: DocumentFeatures): Promise<string> {
      const text = await corpus.text(file);
      return redacts && features?.secrets.length !== 0 ? redactSecrets(text) : text;
    },
    outlines: async (files, features) =>
      (await corpus.outlines(files)).map((outline, at) =>
        redacts && features?.[at]?.outlineHasSecrets !== false ? redactOutline(outline) : outline,
      ),
  };
}

function redactOutline(outline: Outline): Outline {
  return {
    ...outline,
    symbols: outline.symbols.map((symbol) => ({
      ...symbol,
      // A heading, or a key in quotes, can be any text.
      name: redactSecrets(symbol.name),
      ...(symbol.parent && { parent: redactSecrets(symbol.parent) }),
      signature: redactSecrets(symbol.signature),
      ...(symbol.type && { type: redactSecrets(symbol.type) }),
      ...(symbol.extends && { extends: symbol.extends.map((each) => redactSecrets(each)) }),
      ...(symbol.implements && { implements: symbol.implements.map((each) => redactSecrets(each)) }),
      ...(symbol.doc && { doc: redactSecrets(symbol.doc) }),
    })),
    imports: outline.imports.map((each) => ({ ...each, source: redactSecrets(each.source) })),
    exports: outline.exports.map((each) =>
      each.source ? { ...each, source: redactSecrets(each.source) } : each,
    ),
  };
}
