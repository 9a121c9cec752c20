import type { Outline } from "../core/outline.js";

/** What ranking reads of one document, as it is stored. It runs in a parser's thread, and never sees a path. */
export function buildFeatures(_text: string, outline: Outline): Uint8Array {
  return new Uint8Array(Int32Array.of(outline.chunks.length).buffer);
}

/** Views what `buildFeatures` made. The bytes start on a multiple of eight. */
export class DocumentFeatures {
  constructor(readonly bytes: Uint8Array) {}
}
