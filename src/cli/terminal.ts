import type { Progress } from "../core/run.js";
import { formatNumber, plural } from "../text/wording.js";

interface Output {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

/** The part of `process` that the commands use. */
export interface Streams {
  stdin: AsyncIterable<Buffer | string> & { isTTY?: boolean };
  stdout: Output;
  stderr: Output;
  env: Readonly<Record<string, string | undefined>>;
}

const STAGES: Record<Progress["stage"], string> = {
  reading: "Reading",
  parsing: "Parsing",
  indexing: "Indexing",
  linking: "Linking",
  counting: "Counting tokens",
  downloading: "Downloading a model",
  embedding: "Embedding",
  sending: "Sending tokens",
  syncing: "Syncing issues",
  pushing: "Pushing",
  waiting: "Waiting for another repobrief to finish indexing",
};
const NOTICES: Partial<Record<Progress["stage"], (total: number) => string>> = {
  downloading: () => "Downloading a model. This happens once, and no code is sent.",
  sending: (total) => `Sending about ${plural(total, "token")} to the remote embedder.`,
};
/** Work that ends sooner than this shows no bar. */
const FIRST_DRAW_MS = 400;
const REDRAW_MS = 80;
const BAR_WIDTH = 24;

/** Writes everything that goes to stderr: progress, summaries, warnings and errors. */
export class Terminal {
  #nextDraw = performance.now() + FIRST_DRAW_MS;
  #hasBar = false;
  readonly #announced = new Set<Progress["stage"]>();

  constructor(
    private readonly streams: Streams,
    private readonly isQuiet: boolean,
  ) {}

  progress({ stage, done, total }: Progress): void {
    const { stderr, env } = this.streams;
    this.#announce({ stage, done, total });
    if (this.isQuiet || !stderr.isTTY || env.TERM === "dumb" || performance.now() < this.#nextDraw) return;
    this.#nextDraw = performance.now() + REDRAW_MS;
    const bar = "█".repeat(Math.round(BAR_WIDTH * Math.min(1, done / (total || 1)))).padEnd(BAR_WIDTH, "░");
    const detail = stage === "waiting" ? "…" : ` ${bar} ${formatNumber(done)}/${formatNumber(total)}`;
    stderr.write(`\r${(STAGES[stage] + detail).slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
    this.#hasBar = true;
  }

  clearProgress(): void {
    if (this.#hasBar) this.streams.stderr.write("\r\x1b[K");
    this.#hasBar = false;
  }

  summary(lines: readonly string[]): void {
    if (!this.isQuiet) for (const line of lines) this.#write("", line);
  }

  /** A warning is shown even with --quiet, because it says that the result is not what was asked for. */
  warning(message: string): void {
    this.#write(this.#label("warning", 33), message);
  }

  error(message: string, hint: string): void {
    this.#write(this.#label("error", 31), message);
    this.#write(this.#label("hint", 36), hint);
  }

  /** Announces use of the network before it costs anything, even where no progress bar is drawn. */
  #announce({ stage, total }: Progress): void {
    const notice = NOTICES[stage];
    if (!notice || this.#announced.has(stage)) return;
    this.#announced.add(stage);
    this.summary([notice(total)]);
  }

  #label(word: string, colour: number): string {
    const { stderr, env } = this.streams;
    return stderr.isTTY && !env.NO_COLOR && env.TERM !== "dumb"
      ? `\x1b[${colour}m${word}:\x1b[0m `
      : `${word}: `;
  }

  /**
   * Control characters are escaped, because messages quote a repository's file names, which must not control the
   * terminal.
   */
  #write(label: string, text: string): void {
    this.clearProgress();
    const escaped = text.replace(
      /\p{Cc}/gu,
      (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`,
    );
    this.streams.stderr.write(`${label}${escaped}\n`);
  }
}
