/** A location as a tool names it. */
export interface Frame {
  file: string;
  line?: number;
  column?: number;
}

export interface ParsedError {
  tool: string;
  severity: "error" | "warning";
  message: string;
  /** The tool's code for the error, such as `TS2322` or a rule's name. */
  code?: string;
  /** The test that failed. */
  test?: string;
  /** Where the error happened, and then the callers or the other places that the tool points at. */
  frames: Frame[];
  /** The line of the output at which the report starts. A parser that reads several reports at once sets this. */
  outputLine?: number;
}

const MAX_FRAMES = 100;

/** A tool's output, line by line. */
export class Reader {
  /** The index of the next line. */
  at = 0;

  constructor(private readonly lines: readonly string[]) {}

  get isAtEnd(): boolean {
    return this.at >= this.lines.length;
  }

  peek(ahead = 0): string {
    return this.lines[this.at + ahead] ?? "";
  }

  next(): string {
    return this.lines[this.at++] ?? "";
  }

  /** Consumes the next line if it matches, and returns its named groups. */
  take(pattern: RegExp): Groups | undefined {
    const match = this.isAtEnd ? null : pattern.exec(this.peek());
    if (match) this.at++;
    return match ? (match.groups ?? {}) : undefined;
  }

  takeWhile(pattern: RegExp): string[] {
    return this.#takeAs(pattern, true);
  }

  takeUntil(pattern: RegExp): string[] {
    return this.#takeAs(pattern, false);
  }

  #takeAs(pattern: RegExp, matches: boolean): string[] {
    const start = this.at;
    while (!this.isAtEnd && pattern.test(this.peek()) === matches) this.at++;
    return this.lines.slice(start, this.at);
  }
}

export type Groups = Readonly<Record<string, string | undefined>>;

/** Reads what starts at the next line. A parser that does not recognise the line returns undefined and consumes nothing. */
export type Parser = (reader: Reader) => ParsedError[] | undefined;

/** Matches `file:line:column`, as a part of larger patterns. */
export const PLACE = String.raw`(?<file>\S.*?):(?<line>\d+)(?::(?<column>\d+))?`;

export function pattern(strings: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(String.raw(strings, ...parts));
}

/** How rustc and ruff point at a place. */
export const ARROW = pattern`^\s*(?:-->|:::) ${PLACE}$`;

/** The place in a match's groups, if it has one. */
export function frameOf({ file, line, column }: Groups = {}): Frame[] {
  return file
    ? [{ file, ...(line && { line: Number(line) }), ...(column && { column: Number(column) }) }]
    : [];
}

export function framesIn(lines: readonly string[], place: RegExp): Frame[] {
  return lines.flatMap((line) => frameOf(place.exec(line)?.groups));
}

/** Makes an error from a match's groups. `more` has the further lines of its message. */
export function errorOf(
  tool: string,
  groups: Groups,
  more: readonly string[] = [],
  frames: Frame[] = [],
): ParsedError {
  const { severity = "", message = "", code, test } = groups;
  const own = frameOf(groups);
  return {
    tool,
    severity: /^warn/i.test(severity) ? "warning" : "error",
    message: [message, ...more]
      .map((line) => line.trim())
      .filter(Boolean)
      .join("\n"),
    ...(code && { code }),
    ...(test && { test }),
    frames: [...own, ...frames.slice(0, MAX_FRAMES - own.length)],
  };
}
