const GENERATED_NAME = new RegExp(
  `(${[
    String.raw`\.pb(\.gw|\.validate)?\.(go|cc|h|swift|dart)`,
    String.raw`_pb2(_grpc)?\.pyi?`,
    String.raw`_pb\.(d\.ts|[jt]s|rb)`,
    String.raw`\.gen\.(d\.ts|[cm]?[jt]sx?|go|cs|dart|rs)`,
    String.raw`[._]generated\.(d\.ts|[cm]?[jt]sx?|go|py|java|kt|cs|swift|dart|rs|h|cpp)`,
    String.raw`\.(g|freezed|mocks)\.dart`,
    String.raw`\.(designer|g|g\.i)\.(cs|vb)`,
    String.raw`(^|/)zz_generated[\w.]{0,40}`,
  ].join("|")})$|(^|/)(__generated__|\\.yarn/(releases|plugins|sdks))/|(^|/)\\.pnp\\.(c?js|loader\\.mjs)$`,
  "i",
);

const LONG_LINE = 400;
const SAMPLE_STEP = 2000;
const MIN_BUNDLE = 2000;
const HEAD_LENGTH = 2000;
const COMMENT = /^(\/\/+!?|\/\*+!?|\*|#+|--|;+|%+|<!--|"""|''')/;
/** Lines that may come before a header without being code. */
const PREAMBLE = /^($|<\?|["']use \w+["']|package\s)/;
const MARKS = [
  /^@generated\b|\b(is|was|automatically) @generated\b|^<auto-?generated/,
  /^(code|(this|the) (\w+ )?(file|code|module|header)( \w+){1,3})? ?(auto(matically|-)? ?|machine[- ])?generated\b.*\bdo not (edit|modify)/i,
  /^(this|the) (\w+ )?(file|code|module|header) (is|was|has been) (auto(matically|-)? ?generated|generated (automatically|by|from|with|using))\b/i,
  /^(auto(matically|-)? ?generated (by|from|file|code)|do not (edit|modify)\b.{0,30}generated)/i,
];

export function hasGeneratedName(path: string): boolean {
  return GENERATED_NAME.test(path);
}

/** Whether a text says that it is generated, or is a minified bundle. */
export function hasGeneratedText(text: string): boolean {
  return hasGeneratedHeader(text) || isMinified(text);
}

/**
 * Detects a bundle by its long lines of dense code. Long lines of prose, JSON or embedded data do not count.
 */
export function isMinified(text: string): boolean {
  let [length, sample] = [0, ""];
  for (let start = 0, end = 0; end < text.length; start = end + 1) {
    end = text.indexOf("\n", start);
    if (end < 0) end = text.length;
    if (end - start < LONG_LINE) continue;
    length += end - start;
    // A long line is sampled along its whole length, since a bundle may start with data.
    for (let at = start; at < end; at += SAMPLE_STEP) sample += text.slice(at, Math.min(end, at + LONG_LINE));
  }
  if (length < MIN_BUNDLE || length < text.length / 2) return false;
  const per = (marks: RegExp): number => sample.length / (sample.match(marks)?.length ?? 0);
  return per(/[;({](?!["\s\\])/g) < 50 && per(/[\w)]\{[^\s{]/g) < 500;
}

/** Only the comments before any code count, since a generator has the same words in its strings. */
function hasGeneratedHeader(text: string): boolean {
  let isInBlock = false;
  for (const line of text
    .slice(0, HEAD_LENGTH)
    .split("\n")
    .map((each) => each.trim())) {
    if (!isInBlock && !COMMENT.test(line) && !PREAMBLE.test(line)) return false;
    const words = line.replace(COMMENT, "").trim();
    if (MARKS.some((mark) => mark.test(words))) return true;
    isInBlock = (isInBlock || line.startsWith("/*")) && !line.includes("*/");
  }
  return false;
}
