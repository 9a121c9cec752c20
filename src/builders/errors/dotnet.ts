import { errorOf, framesIn, type Parser, pattern } from "./reader.js";
import { DOTNET_FRAME } from "./traces.js";

const POSITION = String.raw`\((?<line>\d+)(?:,(?<column>\d+))?[\d,-]*\)`;
const MSBUILD = pattern`^\s*(?<file>\S.*?)(?:${POSITION})? ?: (?:fatal |Command line )?(?<severity>error|warning)(?: (?<code>[A-Za-z]+\d+|[A-Z]+))? ?: (?<message>.*)`;
const NOTE = pattern`^\s*(?<file>\S.*?)${POSITION} ?: (?:note|message) ?: `;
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
  return [errorOf(tool, { ...head, file }, [], framesIn(reader.takeWhile(NOTE), NOTE))];
};

const VSTEST = /^\s*Failed (?<test>\S.*?)(?: \[[^\]]*[ms]\])?$/;
const VSTEST_END = /^\s*(?:Stack Trace:|Standard \w+ Messages:|(?:Failed|Passed|Skipped)!? )/;
const TESTING_PLATFORM = /^failed (?<test>\S.*) \(\d[\w ]*s\)$/;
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

/** Parses `dotnet test` on Microsoft's newer testing platform. */
const testingPlatform: Parser = (reader) => {
  const head = reader.take(TESTING_PLATFORM);
  if (!head) return undefined;
  const body = reader.takeWhile(/^ {2}/);
  const more = body.filter((line) => !FRAME.test(line) && !/^ {2}from .*\.dll/.test(line));
  return [errorOf("dotnet test", head, more, framesIn(body, DOTNET_FRAME))];
};

export const DOTNET_PARSERS: readonly Parser[] = [dotnetTest, testingPlatform, msbuild];
