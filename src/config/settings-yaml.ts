import {
  type Document,
  isScalar,
  Lexer,
  Parser,
  parseDocument,
  type Scalar,
  visit,
  type YAMLError,
} from "yaml";

/** Reports a problem at an offset in the text. */
export type Fail = (offset: number, cause: string, hint?: string) => never;

/** Aliases are limited because they can multiply each other, and the parser rereads the document for each. */
const MAX_ALIASES = 10;
const MAX_DEPTH = 50;
const QUOTE_HINT = "Put quotes around a pattern that starts with * or !.";

/** Parses YAML so that every value is text or a boolean, as it was typed. */
export function parseYaml(text: string, fail: Fail): Document {
  // Text copied from a web page has no-break spaces where the layout needs plain ones.
  const spaced = text.replace(/(?:^|:)[ \u00a0-]+/gm, (layout) => layout.replaceAll("\u00a0", " "));
  checkDepth(spaced, fail);
  const document = parseDocument(spaced, { prettyErrors: false, logLevel: "error", merge: true });
  const problem = document.errors[0] ?? document.warnings[0];
  if (problem) fail(problem.pos[0], ...explain(problem, text));

  let aliases = 0;
  visit(document, {
    Alias: (_, alias) => {
      const offset = alias.range?.[0] ?? 0;
      if (++aliases > MAX_ALIASES) fail(offset, `more than ${MAX_ALIASES} aliases`, "Write the values out.");
      if (!alias.resolve(document)) fail(offset, `*${alias.source} is not valid YAML`, QUOTE_HINT);
    },
    // A key or a dash with nothing after it counts as not set.
    Pair: (_, pair) => (isScalar(pair.value) && pair.value.value === null ? visit.REMOVE : undefined),
    Scalar: (position, scalar) => {
      if (scalar.value === null && typeof position === "number") return visit.REMOVE;
      // Numbers stay text, because YAML reads `100.000` as a hundred and the folder `007` as seven.
      if (typeof scalar.value === "number") scalar.value = scalar.source;
      if (scalar.type === "PLAIN") readPlain(scalar, spaced, fail);
      return undefined;
    },
  });
  return document;
}

/** Checks an unquoted value. Almost any typing mistake there is valid YAML, and would silently mean something else. */
function readPlain(scalar: Scalar, text: string, fail: Fail): void {
  const [start = 0, end = 0] = scalar.range ?? [];
  const typed = text.slice(start, end);
  if (/^[“”‘’„]/.test(typed)) fail(start, "curly quotes are not quotes in YAML", 'Replace them with ".');
  if (/^(\/\/|\/\*\s)/.test(typed))
    fail(start, "a comment starts with # in YAML", "Replace the slashes with #.");
  if (/^-[^\d.]|^-\.\D/.test(typed) && text.slice(text.lastIndexOf("\n", start) + 1, start).trim() === "")
    fail(start, "an item of a list has no space after its dash", "Add the space.");
  // YAML would join the lines with spaces, and so make one pattern of several.
  if (typed.includes("\n"))
    scalar.value = typed
      .split("\n")
      .map((line) => line.trim())
      .join("\n");
}

/** The parser recurses, so deep nesting would overflow the stack. */
function checkDepth(text: string, fail: Fail): void {
  const parser = new Parser();
  for (const token of new Lexer().lex(text)) {
    // The parser is a generator, so it advances only as its results are consumed.
    Array.from(parser.next(token));
    if (parser.stack.length > MAX_DEPTH) fail(parser.offset, "the values are nested too deeply");
  }
}

function explain({ code, message, pos }: YAMLError, text: string): [cause: string, hint?: string] {
  if (code === "TAB_AS_INDENT") return ["a tab is used to indent", "Indent with spaces."];
  if (code === "MULTIPLE_DOCS") return ["a second YAML document starts here", "Remove the --- line."];
  if (text.startsWith("```", pos[0])) return ["a Markdown code fence is not YAML", "Remove the ``` lines."];
  if (code === "UNEXPECTED_TOKEN" && text.startsWith(",", pos[0]))
    return ["a list has no brackets", "Put [ and ] around it."];
  return /[*!]/.test(text.charAt(pos[0])) ? [message, QUOTE_HINT] : [message];
}
