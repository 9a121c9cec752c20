import type { Outline } from "../core/outline.js";
import type { SecretGuard } from "../secrets/guard.js";
import { redactSecrets } from "../secrets/secrets.js";
import type { Corpus } from "../snapshot/corpus.js";

/** The corpus that an answer's text is made from. Redaction keeps line numbers, so outlines and chunks still hold. */
export function redactedCorpus(corpus: Corpus, { mode }: SecretGuard): Pick<Corpus, "text" | "outlines"> {
  if (mode !== "redact") return corpus;
  return {
    text: async (file) => redactSecrets(await corpus.text(file)),
    outlines: async (files) => (await corpus.outlines(files)).map(redactOutline),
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
