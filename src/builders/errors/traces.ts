import { errorOf, type Frame, frameOf, framesIn, type Parser } from "./reader.js";

/** A line of a V8 stack trace. */
export const STACK_FRAME =
  /^\s+at (?:async )?(?:[^(]* \()?(?<file>\S.*?):(?<line>\d+):(?<column>\d+)\)?(?: \{)?$/;
const JAVA_FRAME = /^\s+at (?:\S+\/)?(?<owner>[\w.$]+)\.[\w$<> -]+\((?<name>\w+\.\w+):(?<line>\d+)\)/;
export const DOTNET_FRAME = /^\s+at .*\) in (?<file>\S.*?):(?:line )?(?<line>\d+)$/;
/** A line of a stack trace from Firefox or Safari. */
const BROWSER_FRAME = /^\s*[^\s@]*@(?<file>[a-z-]+:\/\/.*?):(?<line>\d+):(?<column>\d+)$/;
const ANY_FRAME = /^\s+(at \S|\.\.\. \d+ )|^\s*--- End of |^\s*[^\s@]*@[a-z-]+:\/\//;
const THROWN =
  /^\s*(?:Exception in thread ".*" |Caused by: |(?:\S+:\d+ )?Uncaught (?:\(in promise\) )?|Unhandled [Ee]xception[.:] |---> |⨯ |\[cause\]: )?(?<message>(?:[\w$]+\.)*[\w$]*(?:Error|Exception)\b(?: \[\w+\])?(?::.*)?)$/;
/** A message can go on for this many lines before its trace. */
const MAX_MESSAGE_LINES = 30;

/** What Node, a browser, a JVM or .NET prints for an error that nothing caught. */
const stackTrace: Parser = (reader) => {
  // Node first quotes the line, which for a syntax error is the only mention of its file.
  const quoted = /^\s*\^+$/.test(reader.peek(2))
    ? /^(?<file>\S.*):(?<line>\d+)$/.exec(reader.peek())?.groups
    : undefined;
  const start = quoted ? 3 + Number(reader.peek(3) === "") : 0;
  const head = THROWN.exec(reader.peek(start))?.groups;
  if (!head) return undefined;
  let end = start + 1;
  while (end < MAX_MESSAGE_LINES && !ANY_FRAME.test(reader.peek(end)) && !THROWN.test(reader.peek(end)))
    end++;
  if (!ANY_FRAME.test(reader.peek(end))) return undefined;
  const more = Array.from({ length: end }, () => reader.next()).slice(start + 1);
  const trace = reader.takeWhile(ANY_FRAME);
  const [inJava, inDotnet] = [javaFrames(trace), framesIn(trace, DOTNET_FRAME)];
  if (inJava.length > 0) return [errorOf("java", head, more, inJava)];
  if (inDotnet.length > 0) return [errorOf("dotnet", head, more, inDotnet)];
  const frames = [...framesIn(trace, STACK_FRAME), ...framesIn(trace, BROWSER_FRAME)];
  const isTraced = frames.some(({ file, line }) => file === quoted?.file && line === Number(quoted.line));
  return [errorOf("node", head, more, isTraced ? frames : [...frameOf(quoted), ...frames])];
};

/** A JVM frame has only the file's name, so the folders come from the package. */
export function javaFrames(trace: readonly string[]): Frame[] {
  return trace.flatMap((text) => {
    const { owner = "", name, line } = JAVA_FRAME.exec(text)?.groups ?? {};
    return frameOf({ file: name && [...owner.split(".").slice(0, -1), name].join("/"), line });
  });
}

export const PYTHON_FRAME = /^(?:E)?\s+File "(?<file>.+)", line (?<line>\d+)/;

/** Parsing starts at the first frame, since a syntax error has no "Traceback" line. */
const traceback: Parser = (reader) => {
  if (!PYTHON_FRAME.test(reader.peek())) return undefined;
  const depth = reader.peek().search(/File/);
  const frames = framesIn(reader.takeWhile(new RegExp(`^(E|\\s)\\s{${depth - 1}}`)), PYTHON_FRAME).reverse();
  return [errorOf("python", { message: reader.next() }, [], frames)];
};

export const TRACE_PARSERS: readonly Parser[] = [traceback, stackTrace];
