import { errorOf, framesIn, type Parser, pattern, type Reader } from "./reader.js";
import { DOTNET_FRAME } from "./traces.js";

const POSITION = String.raw`\((?<line>\d+)(?:,(?<column>\d+))?[\d,-]*\)`;
const MSBUILD = pattern`^\s*(?<file>\S.*?)(?:${POSITION})? ?: (?:fatal |Command line )?(?<severity>error|warning)(?: (?<code>[A-Za-z]+\d+|[A-Z]+))? ?: (?<message>.*)`;
const NOTE = pattern`^\s*(?<file>\S.*?)${POSITION} ?: (?:note|message) ?: `;
const CARET = /^[\s|~]*\^[\s~]*$/;
/** MSBuild ends each line with the project that it was building. */
const PROJECT = / \[[^[\]]+\.(?:\w*proj|slnx?)(?:::[^\]]*)?\]$/;
/** The file's position may hold a tool, such as `LINK`, or a build's output. Neither is source. */
const SOURCE = /\.(?!(?:obj|lib|exe|dll)$)\w+$/i;

/** The format of MSBuild and of all that it runs: the compilers of C#, F# and Visual Basic, MSVC and its linker. */
const msbuild: Parser = (reader) => {
  const head = MSBUILD.exec(reader.peek().replace(PROJECT, ""))?.groups;
  // A message with neither a line nor a code comes from gcc or some other program.
  if (!head?.line && !head?.code) return undefined;
  reader.next();
  const file = SOURCE.test(head.file ?? "") ? head.file : undefined;
  const tool = /^(C|D|LNK)\d/.test(head.code ?? "") ? "msvc" : "msbuild";
  return [errorOf(tool, { ...head, file }, [], framesIn(takeNotes(reader), NOTE))];
};

/** clang-cl, and MSVC on request, quote each line of code with a caret under it. */
function takeNotes(reader: Reader): string[] {
  const notes: string[] = [];
  for (;;) {
    if (CARET.test(reader.peek(1))) reader.at += 2;
    if (!NOTE.test(reader.peek())) return notes;
    notes.push(reader.next());
  }
}

const VSTEST = /^\s*Failed (?<test>\S.*?)(?: \[[^\]]*[ms]\])?$/;
const VSTEST_END = /^\s*(?:Stack Trace:|Standard \w+ Messages:|(?:Failed|Passed|Skipped)!? )/;
const TESTING_PLATFORM = /^failed (?<test>\S.*) \(\d[\w ]*s\)$/;
const TEST_ERROR = /: error TESTERROR:$/;
const TERMINAL_TEST = /^\s+(?<test>\S.*?) \([^()]*s\): Error Message:(?<message>.*)/;
const FRAME = /^\s+at \S|^\s*--- /;

/** Parses `dotnet test`, whose reports are the same for xUnit, NUnit and MSTest. */
const dotnetTest: Parser = (reader) => {
  const head = /^\s*Error Message:$/.test(reader.peek(1)) ? reader.take(VSTEST) : undefined;
  if (!head) return undefined;
  reader.next();
  const more = reader.takeUntil(VSTEST_END);
  const trace = reader.take(/^\s*Stack Trace:/) ? reader.takeWhile(FRAME) : [];
  return [errorOf("dotnet test", head, more, framesIn(trace, DOTNET_FRAME))];
};

/** Parses `dotnet test` in a terminal, where MSBuild reports each failed test as an error of the build. */
const terminalTest: Parser = (reader) => {
  const head = TEST_ERROR.test(reader.peek()) ? TERMINAL_TEST.exec(reader.peek(1))?.groups : undefined;
  if (!head) return undefined;
  reader.at += 2;
  const body = reader.takeWhile(/^ {6}|^$/);
  const more = body.filter((line) => !FRAME.test(line) && !VSTEST_END.test(line));
  return [errorOf("dotnet test", head, more, framesIn(body, DOTNET_FRAME))];
};

/** Parses `dotnet test` on Microsoft's newer testing platform. */
const testingPlatform: Parser = (reader) => {
  const head = reader.take(TESTING_PLATFORM);
  if (!head) return undefined;
  const body = reader.takeWhile(/^ {2}/);
  const more = body.filter((line) => !FRAME.test(line) && !/^ {2}from .*\.dll/.test(line));
  return [errorOf("dotnet test", head, more, framesIn(body, DOTNET_FRAME))];
};

export const DOTNET_PARSERS: readonly Parser[] = [dotnetTest, terminalTest, testingPlatform, msbuild];
