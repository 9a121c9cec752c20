import { getOrCreate } from "../../core/collections.js";
import { shorten } from "../../text/lines.js";
import { leading, MAX_LINE_LENGTH } from "../../text/truncation.js";
import { BUNDLER_PARSERS } from "./bundlers.js";
import { COMPILER_PARSERS } from "./compilers.js";
import { DOTNET_PARSERS } from "./dotnet.js";
import { GO_PARSERS } from "./go.js";
import { GRADLE_PARSERS } from "./gradle.js";
import { JAVASCRIPT_PARSERS } from "./javascript.js";
import { PHP_PARSERS } from "./php.js";
import { PYTHON_PARSERS } from "./python.js";
import { type ParsedError, type Parser, Reader } from "./reader.js";
import { RUBY_PARSERS } from "./ruby.js";
import { type Stream, streamsOf } from "./streams.js";
import { TRACE_PARSERS } from "./traces.js";

export interface PlacedError extends ParsedError {
  /** The line of the output at which the error's report starts. */
  outputLine: number;
}

/** At each line, the first parser that matches reads on. The most general parsers therefore come last. */
const PARSERS: readonly Parser[] = [
  ...JAVASCRIPT_PARSERS,
  ...PYTHON_PARSERS,
  ...BUNDLER_PARSERS,
  ...RUBY_PARSERS,
  ...PHP_PARSERS,
  ...GRADLE_PARSERS,
  ...DOTNET_PARSERS,
  ...GO_PARSERS,
  ...COMPILER_PARSERS,
  ...TRACE_PARSERS,
];
const MAX_MESSAGE = { lines: 8, length: 1000 };

export function parseErrors(output: string): PlacedError[] {
  const all = streamsOf(output.split("\n").map(tidied)).flatMap(parseStream);
  const errors = new Map<string, PlacedError>();
  for (const error of all.sort((a, b) => a.outputLine - b.outputLine)) {
    // Many tools repeat every error in a summary, so duplicates are dropped.
    getOrCreate(errors, JSON.stringify([error.message, error.test, error.frames[0]]), () => error);
  }
  return [...errors.values()];
}

function parseStream({ lines, numbers }: Stream): PlacedError[] {
  const [reader, errors] = [new Reader(lines), [] as PlacedError[]];
  while (!reader.isAtEnd) {
    const start = reader.at;
    for (const error of reader.peek() === "" ? [] : readOne(reader)) {
      const message = shorten(error.message.split("\n", MAX_MESSAGE.lines).join("\n"), MAX_MESSAGE.length);
      const outputLine = numbers[(error.outputLine ?? start + 1) - 1] as number;
      errors.push({ ...error, message, outputLine });
    }
    if (reader.at === start) reader.at++;
  }
  return errors;
}

/** An output that was copied from a web page has no-break spaces. */
function tidied(line: string): string {
  return leading(line, MAX_LINE_LENGTH).replaceAll("\u00a0", " ").trimEnd();
}

function readOne(reader: Reader): ParsedError[] {
  for (const parser of PARSERS) {
    const errors = parser(reader);
    if (errors) return errors;
  }
  return [];
}
