import fc from "fast-check";
import { expect } from "vitest";
import { RepobriefError } from "../../src/core/errors.js";

const ODD = [..."\n\r\t \0\x1b\u00a0\ufeff\u2028é🚀", "\ud83d", "-1", "0", "1e999", "9".repeat(30)];

/** One of the samples after a few edits. Each cuts a stretch, repeats it, ends the text, or puts a piece in its place. */
export function mutated(samples: readonly string[], pieces: readonly string[]) {
  const edit = fc.record({
    place: fc.noBias(fc.nat(1e6)),
    length: fc.nat(12),
    change: fc.oneof(
      { weight: 6, arbitrary: fc.constantFrom(...pieces, ...ODD) },
      { weight: 3, arbitrary: fc.constantFrom(0, 2, 50) },
      { weight: 1, arbitrary: fc.constant(null) },
    ),
  });
  return fc.tuple(fc.constantFrom(...samples), fc.array(edit, { maxLength: 5 })).map(([sample, edits]) =>
    edits.reduce((text, { place, length, change }) => {
      const at = place % (text.length + 1);
      if (change === null) return text.slice(0, at);
      const middle = typeof change === "number" ? text.slice(at, at + length).repeat(change) : change;
      return text.slice(0, at) + middle + text.slice(at + length);
    }, sample),
  );
}

/** The pieces in any order. */
export function jumbled(pieces: readonly string[]) {
  return fc.array(fc.constantFrom(...pieces), { maxLength: 12, size: "max" }).map((parts) => parts.join(""));
}

/** The only way to fail: with a cause that fits `message`, and a next step. */
export function expectRefusal(error: unknown, message: RegExp) {
  if (!(error instanceof RepobriefError)) throw error;
  expect(error.message).toMatch(message);
  expect(error.hint).toMatch(/\w/);
}
