import { expect, test } from "vitest";
import { outlineText } from "../../src/outline/outliner.js";
import { packOutline, unpackOutline } from "../../src/store/packed-outline.js";

test.each([
  [
    "typescript",
    'import { A } from "./a";\n/** Größe\n\u2028 */\nexport class B extends A {\n  run(): A { return this.stop(); }\n}\n',
  ],
  [undefined, "plain text\n"],
  [undefined, ""],
])("a stored outline is the one that was made (%s)", async (grammar, text) => {
  const made = await outlineText(text, grammar, 10_000);
  // As SQLite gives it: a view that starts anywhere in a larger buffer.
  const { value } = unpackOutline(Buffer.concat([Buffer.alloc(3), packOutline(made)]).subarray(3));
  const uses = value.uses && { ...value.uses, sites: value.uses.sites };
  expect({ ...value, uses }).toEqual(made);
  expect(uses?.sites.length > 0).toBe(grammar !== undefined);
});
