import { errorOf, frameOf, type Parser } from "./reader.js";
import { javaFrames } from "./traces.js";

/** Kotlin's errors as Gradle and Maven pass them on. Before Kotlin 1.8 the location was written `Till.kt: (4, 16)`. */
const KOTLIN =
  /^\[?(?<level>[ew]:|ERROR\]|WARNING\]) (?<file>\S.*?\.kts?):(?: ?[([])?(?<line>\d+)(?::|, ?)(?<column>\d+)[)\]]?:? (?<message>.*)/;
const KOTLINC =
  /^(?<file>\S.*?\.kts?):(?<line>\d+):(?<column>\d+): (?<severity>error|warning): (?<message>.*)/;

const kotlin: Parser = (reader) => {
  const head = reader.take(KOTLIN) ?? reader.take(KOTLINC);
  const severity = /^w/i.test(head?.level ?? "") ? "warning" : "error";
  return head && [errorOf("kotlin", { severity, ...head })];
};

const TEST = /^(?<owner>[\w.$]+) > (?<name>.+) FAILED$/;
/** Unless a build asks for whole traces, Gradle gives only the exception's class and the test's line. */
const SHORT_TRACE = / at (?<file>[\w$]+\.\w+):(?<line>\d+)$/;

const gradleTest: Parser = (reader) => {
  const head = reader.take(TEST);
  if (!head) return undefined;
  const body = reader.takeWhile(/^\s+\S/);
  const more = body.filter((line) => !/^\s+(at \S|\.\.\. \d)/.test(line));
  const place = body.map((line) => SHORT_TRACE.exec(line)?.groups).find(Boolean);
  const folders = head.owner?.split(".").slice(0, -1) ?? [];
  return [
    errorOf(
      "gradle",
      { test: `${head.owner}.${head.name}` },
      more.map((line) => line.replace(SHORT_TRACE, "")),
      [...javaFrames(body), ...frameOf(place && { ...place, file: [...folders, place.file].join("/") })],
    ),
  ];
};

const SCRIPT = /^(?:Build file|Settings file|Script|Initialization script) '(?<file>.+)' line: (?<line>\d+)$/;

/** Parses a failure in a build script. A failure without a location only repeats what a task has reported. */
const gradleScript: Parser = (reader) => {
  const head = reader.peek(2) === "* What went wrong:" ? reader.take(SCRIPT) : undefined;
  if (!head) return undefined;
  reader.at += 2;
  const more = reader.takeUntil(/^$|^\* /);
  // Kotlin's compiler has already reported each of these errors, with its column.
  return /^Script compilation error/.test(more[0] ?? "") ? [] : [errorOf("gradle", head, more)];
};

export const GRADLE_PARSERS: readonly Parser[] = [kotlin, gradleTest, gradleScript];
