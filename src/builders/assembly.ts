import { resolveFolder } from "../config/real-path.js";
import { sum } from "../core/collections.js";
import { RepobriefError } from "../core/errors.js";
import type { LineRange } from "../core/outline.js";
import { Run } from "../core/run.js";
import { sha256 } from "../core/sha256.js";
import type { CommitInfo } from "../diff/diff.js";
import { SECRET_MODES, SecretGuard, type SecretMode } from "../secrets/guard.js";
import { noticeFor } from "../secrets/marker.js";
import { detached } from "../text/detach.js";
import { largestFitting } from "../text/fitting.js";
import { Lines } from "../text/lines.js";
import { type Count, countLines, windowsOf } from "../text/truncation.js";
import { formatNumber, plural, printablePath } from "../text/wording.js";
import { DEFAULT_BUDGET, fitToBudget } from "./budget.js";
import { checkCount } from "./checks.js";
import { guardCommit } from "./commits.js";
import { applies, findGuides } from "./conventions.js";
import { FileFinder } from "./file-finder.js";
import {
  estimateTokens,
  type TokenOptions,
  type Truncation,
  type WithMetadata,
  withMetadata,
} from "./metadata.js";
import { Project, rulesOf } from "./project.js";
import { type FileText, MAX_LINES } from "./read-file.js";
import { truncateFile } from "./truncate.js";

export interface BuildOptions extends TokenOptions {
  /** The budget in tokens. The default is 32,000. */
  budget?: number;
  /** What to do about a possible secret. The default is `redact`. */
  secrets?: SecretMode;
}

export interface ContextFile {
  path: string;
  content: string;
  /** The file's lines that `content` was made from. The budget may have cut its end. */
  ranges: LineRange[];
}

/** A builder's result. */
export type Built<T> = WithMetadata<
  T & {
    /** A sentence for the model that explains the redaction marks. It is present only if a value was redacted. */
    notice?: string;
  }
>;

/** Each list's share of the budget. */
const LIST_SHARE = 0.25;
/** These limits bound the memory that a builder uses. */
const MAX_HELD = { files: 50, characters: 8_000_000 };

/** Assembles one builder's result. It reads the files, cuts texts to the budget, and collects the cuts and warnings. */
export class Assembly {
  readonly project: Project;
  readonly guard: SecretGuard;
  readonly run = new Run();
  readonly truncations: Truncation[] = [];
  readonly budget: number;
  readonly count: Count;
  /**
   * The texts that share whatever the fixed parts leave of the budget. `set` writes the cut text back into the result.
   */
  readonly #texts: { section: string; text: string; set(text: string): void; isFitted?: boolean }[] = [];

  constructor(
    root: string,
    { budget = DEFAULT_BUDGET, secrets = "redact", tokenizer = estimateTokens }: BuildOptions,
  ) {
    checkCount("budget", budget);
    if (!SECRET_MODES.includes(secrets))
      throw new RepobriefError(
        "invalid_request",
        `secrets: expected one of ${SECRET_MODES.join(", ")}.`,
        "Correct that value and try again.",
      );
    [this.budget, this.count, this.guard] = [budget, tokenizer, new SecretGuard(secrets)];
    this.project = new Project(rulesOf(resolveFolder(root)));
  }

  finderFor(text: string): FileFinder {
    return new FileFinder(this.project.rules.root, this.project, text);
  }

  /**
   * Returns the tokens that are left for one more section, made from `rest`, if the shared texts keep `share` of the
   * budget.
   */
  left(result: object, share: number, rest: readonly string[]): number {
    const sentence = noticeFor(JSON.stringify(result)) ?? rest.map(noticeFor).find(Boolean);
    const notice = sentence ? this.count(JSON.stringify({ notice: sentence })) : 0;
    const texts = sum(this.#texts, ({ text }) => this.count(text));
    const fixed = this.count(JSON.stringify(result, (key, value) => (key === "content" ? "" : value)));
    return Math.max(0, this.budget - fixed - notice - Math.min(texts, Math.floor(this.budget * share)));
  }

  /**
   * Registers `holder[key]` as a text that `finish` may cut. With `isFitted`, the text already fits and stays whole.
   */
  share<Key extends string>(section: string, holder: Record<Key, string>, key: Key, isFitted = false): void {
    this.#texts.push({
      section,
      text: holder[key],
      set: (text) => Object.assign(holder, { [key]: text }),
      isFitted,
    });
  }

  /** Keeps as many of the first items as fit in a list's share of the budget. */
  list<T>(section: string, items: readonly T[], total = items.length): T[] {
    const fits = (length: number): boolean =>
      this.count(JSON.stringify(items.slice(0, length))) <= this.budget * LIST_SHARE;
    const kept = items.slice(0, largestFitting(items.length, fits));
    if (kept.length < total)
      this.truncations.push({
        section,
        reason: `${formatNumber(kept.length)} of ${formatNumber(total)} kept`,
      });
    return kept;
  }

  commits(commits: readonly CommitInfo[], total = commits.length): CommitInfo[] {
    return this.list("commits", commits, total).map((commit) => guardCommit(commit, this.guard));
  }

  /**
   * Adds a file: windows around the `around` lines, or else its first `maxLines`. Pass `text` if the file is already
   * read.
   */
  file(
    path: string,
    {
      around = [],
      maxLines = MAX_LINES,
      contextLines,
      text = this.project.read(path),
    }: { around?: readonly number[]; maxLines?: number; contextLines?: number; text?: FileText },
  ): ContextFile {
    if (text.note) this.run.warn(`${printablePath(path)} ${text.note}.`);
    if (text.isCut) this.truncations.push({ section: path, reason: `it ${text.note}` });
    const lineCount = new Lines(text.content).count;
    const wanted =
      around.length > 0 && contextLines !== undefined
        ? countLines(windowsOf(lineCount, lineCount - 1, around, contextLines))
        : maxLines;
    const most = wanted >= lineCount - 2 ? lineCount : wanted;
    const { content, kept, _metadata } = truncateFile(
      this.guard.clean(text.content),
      Math.min(most, maxLines),
      around,
      { contextLines },
    );
    this.guard.checkText(path, text.content, kept);
    for (const each of _metadata.truncations) this.truncations.push({ ...each, section: path });
    for (const warning of text.note ? [] : _metadata.warnings)
      this.run.warn(`${printablePath(path)}: ${warning}`);
    const file = { path, content: detached(content), ranges: kept };
    this.share(path, file, "content");
    return file;
  }

  /** Calls `file` for each path, up to a limit. */
  files(
    section: string,
    lines: ReadonlyMap<string, readonly number[]>,
    options: { maxLines?: number; contextLines?: number },
  ): ContextFile[] {
    const files: ContextFile[] = [];
    const most = Math.min(MAX_HELD.files, Math.ceil(this.budget / 200));
    for (const [path, around] of lines) {
      if (files.length >= most || sum(files, ({ content }) => content.length) > MAX_HELD.characters) break;
      files.push(this.file(path, { ...options, around }));
    }
    if (files.length < lines.size)
      this.truncations.push({
        section,
        reason: `${formatNumber(files.length)} of ${plural(lines.size, "file")} kept`,
      });
    return files;
  }

  /** Adds the convention files that apply to work on these files. */
  conventions(paths: readonly string[]): ContextFile[] {
    const [seen, chosen] = [new Set<string>(), new Map<string, number[]>()];
    for (const guide of findGuides(paths, (folder, isDeep) => this.project.list(folder, isDeep))) {
      const { content, note } = this.project.read(guide.path);
      if (note) this.run.warn(`${printablePath(guide.path)} ${note}.`);
      // CLAUDE.md is often a link to AGENTS.md, so identical texts are added only once.
      const key = sha256(content);
      if (!seen.has(key) && applies(guide, content, paths) && seen.add(key)) chosen.set(guide.path, []);
    }
    return this.files("conventions", chosen, {});
  }

  /** Cuts the shared texts to what the rest of `result`, as JSON, leaves of the budget. */
  finish<T extends object>(result: T): Built<T> {
    const notice = noticeFor(JSON.stringify(result));
    for (const { set } of this.#texts) set("");
    const [kept, texts] = [
      this.#texts.filter(({ isFitted }) => isFitted),
      this.#texts.filter(({ isFitted }) => !isFitted),
    ];
    const fixed =
      this.count(JSON.stringify({ ...result, notice })) + sum(kept, ({ text }) => this.count(text));
    for (const { text, set } of kept) set(text);
    if (fixed > this.budget) {
      const message = `A budget of ${plural(this.budget, "token")} is too small: the minimum is about ${formatNumber(fixed)}.`;
      throw new RepobriefError("budget_too_small", message, "Raise the budget.");
    }
    const { _metadata, ...fitted } = fitToBudget(
      Object.fromEntries(texts.map(({ text }, at) => [at, text])),
      this.budget - fixed,
      { tokenizer: this.count },
    );
    for (const [at, { set }] of texts.entries()) set(fitted[at] ?? "");
    const cuts = _metadata.truncations.map((cut) => ({
      ...cut,
      section: texts[Number(cut.section)]?.section ?? "",
    }));
    for (const warning of this.project.rules.warnings) this.run.warn(warning);
    this.guard.report(this.run);
    const { warnings } = this.run;
    // The cuts may have removed the last redacted value, which makes the notice unnecessary.
    const isNeeded = notice !== undefined && noticeFor(JSON.stringify(result)) !== undefined;
    return withMetadata(
      { ...result, ...(isNeeded && { notice }) },
      {
        estimatedTokens: fixed + _metadata.estimatedTokens,
        truncations: [...this.truncations, ...cuts],
        warnings,
      },
    );
  }
}
