import { getOrCreate, groupBy } from "../../core/collections.js";

/** The lines that one program wrote to a shared log. */
export interface Stream {
  lines: string[];
  /** Each line's number in the whole log, counted from 1. */
  numbers: number[];
}

/** The prefixes that logs put before a line. A pattern's first group, if any, names the program that wrote the line. */
const PREFIXES = [
  // A time, from Docker, Jenkins, TeamCity or Foreman.
  /^\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:\d\d)?\]?(?: |$)(?![AP]M )/,
  // GitLab's stream number, which follows its time.
  /^\d\d[OE](?:[ +]|$)/,
  // Docker Compose and Foreman.
  /^([A-Za-z][\w.-]+) +\|(?: |$)/,
  // A step of `docker build`. Where the failed step is repeated, only its seconds are printed.
  /^(#\d+) \d+\.\d+(?: |$)|^\d+\.\d{2,3}(?: |$)/,
  // Turborepo and pnpm.
  /^((?:@[\w-]+\/)?[\w-]+:[a-z][\w:-]*|[\w/-]+\/[\w-]+ [a-z][\w:-]*):(?: |$)/,
  // concurrently and kubectl. Vite names itself on a report's first line only.
  /^\[(?!vite\])([a-z\d][\w/-]*)\](?: |$)/,
  // MSBuild's project number.
  /^\s*\d+>(?=\S)/,
];
/** These prefixes look like a message's own words, so they count only if the log names them as a program's. */
const DOUBTFUL_PREFIX = /^([\w.-]+ [a-z][\w:-]*):(?: |$)|^\[([A-Z][\w/-]*)\](?: |$)/;
/** pnpm names a script when it starts, and concurrently when it ends. */
const NAMING = /(?:^| )([\w.-]+ [a-z][\w:-]*)\$ |\[([A-Z][\w/-]*)\] .* exited with code /;
const NAMING_LENGTH = 300;
const MAX_PREFIXES = 4;

function prefixOf(text: string, named: ReadonlySet<string>): RegExpExecArray | undefined {
  const doubtful = DOUBTFUL_PREFIX.exec(text);
  if (doubtful && named.has(nameIn(doubtful))) return doubtful;
  return PREFIXES.find((prefix) => prefix.test(text))?.exec(text) ?? undefined;
}

function nameIn(match: RegExpExecArray | null): string {
  return match?.[1] ?? match?.[2] ?? "";
}

function withoutPrefixes(line: string, named: ReadonlySet<string>): { text: string; source: string } {
  let [text, source] = [line, ""];
  for (let count = 0; count < MAX_PREFIXES; count++) {
    const match = prefixOf(text, named);
    if (!match) break;
    [text, source] = [text.slice(match[0].length), source + nameIn(match)];
  }
  return { text, source };
}

/** Splits a log by the program that wrote each line, because another service may write in the middle of a trace. */
export function streamsOf(log: readonly string[]): Stream[] {
  const named = new Set(log.map((line) => nameIn(NAMING.exec(line.slice(0, NAMING_LENGTH)))));
  const lines = log.map((line) => withoutPrefixes(line, named));
  const bySource = groupBy(lines, ({ source }) => source);
  const streams = new Map<string, Stream>();
  for (const [at, { text, source }] of lines.entries()) {
    // A prefix that occurs once may be a message's own first word.
    const key = bySource.get(source)?.length === 1 ? "" : source;
    const stream = getOrCreate(streams, key, () => ({ lines: [], numbers: [] }));
    stream.lines.push(text);
    stream.numbers.push(at + 1);
  }
  return [...streams.values()];
}
