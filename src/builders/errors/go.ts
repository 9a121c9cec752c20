import { errorOf, framesIn, type ParsedError, type Parser } from "./reader.js";

const COMPILED = /^(?:vet: )?(?<file>\S.*?\.go):(?<line>\d+)(?::(?<column>\d+))?: (?<message>.*)/;
const FRAME = /^\s+(?<file>\S.*?\.(?:go|s)):(?<line>\d+)(?: \+0x.*)?$/;
const PANIC = /^(?<message>(?:panic|fatal error): .*)/;
const TEST = /^\s*(?:=== (?:RUN|CONT|NAME|PAUSE) +|--- (?<result>FAIL|PASS|SKIP): )(?<test>\S+)/;
const LOGGED = /^\s+(?<file>[\w.-]+\.go):(?<line>\d+):(?<message>.*)/;
const PACKAGE_END = /^(?:ok|FAIL)\s+(?<folder>\S+)/;

/** `go build` and `go vet`. */
const goBuild: Parser = (reader) => {
  const head = reader.take(COMPILED);
  return head && [errorOf("go", head, reader.takeWhile(/^\t\S/))];
};

const goPanic: Parser = (reader) => {
  const isTraced = [1, 2, 3, 4, 5, 6].some((ahead) => reader.peek(ahead).startsWith("goroutine "));
  const head = isTraced ? reader.take(PANIC) : undefined;
  if (!head) return undefined;
  reader.takeUntil(/^goroutine /);
  return [errorOf("go", head, [], framesIn(reader.takeUntil(/^$|^(FAIL|exit status)\b/), FRAME))];
};

/** Parses one package's tests. A test's log comes before its result with -v, and after the result otherwise. */
const goTest: Parser = (reader) => {
  if (!TEST.test(reader.peek())) return undefined;
  const [logged, panics, failed] = [[] as ParsedError[], [] as ParsedError[], new Set<string>()];
  let test: string | undefined;
  while (!reader.isAtEnd && !PACKAGE_END.test(reader.peek())) {
    const outputLine = reader.at + 1;
    const status = reader.take(TEST);
    const log = status ? undefined : reader.take(LOGGED);
    const panic = status || log ? undefined : goPanic(reader);
    if (status) test = status.test;
    else if (log)
      logged.push({
        ...errorOf("go test", { ...log, test }, reader.takeWhile(/^ {8,}(?!--- |[\w.-]+\.go:\d)\s*\S/)),
        outputLine,
      });
    else if (panic) panics.push(...panic.map((each) => ({ ...each, tool: "go test", test, outputLine })));
    else reader.next();
    if (status?.result === "FAIL") failed.add(status.test ?? "");
  }
  // A log line has only the file's name, so the folder comes from the package.
  const { folder } = reader.take(PACKAGE_END) ?? {};
  const reported = logged.filter((each) => failed.has(each.test ?? ""));
  for (const frame of folder ? reported.flatMap(({ frames }) => frames) : [])
    frame.file = `${folder}/${frame.file}`;
  // A test fails when its subtest does, which needs no error of its own.
  const explained = new Set([
    ...[...reported, ...panics].map((each) => each.test),
    ...[...failed].map((name) => name.replace(/\/[^/]*$|^[^/]*$/, "")),
  ]);
  const silent = [...failed].filter((name) => !explained.has(name));
  return [
    ...reported,
    ...panics,
    ...silent.map((name) => errorOf("go test", { test: name, message: "failed" })),
  ];
};

export const GO_PARSERS: readonly Parser[] = [goTest, goPanic, goBuild];
