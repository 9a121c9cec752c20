import { getOrCreate } from "../core/collections.js";
import { RepobriefError } from "../core/errors.js";
import { byCommand } from "../core/notice.js";
import { type CodeSymbol, type LineRange, type Outline, rangeOf } from "../core/outline.js";
import { byPath } from "../core/paths.js";
import { overlaps } from "../core/ranges.js";
import type { Run } from "../core/run.js";
import { Lines } from "../text/lines.js";
import { shownPath } from "../text/shown-path.js";
import { formatNumber, listSome, plural } from "../text/wording.js";
import { findPieces, needsWholeFile, piecesOfSecrets } from "./excerpts.js";
import { findSecrets, redactSecrets, type SecretMatch, type SecretSpan } from "./secrets.js";

export const SECRET_MODES = ["warn", "redact", "fail"] as const;
export type SecretMode = (typeof SECRET_MODES)[number];

/** The location and kind of a secret. A finding never holds the value. */
export interface SecretFinding {
  path: string;
  line: number;
  kind: string;
}

const MAX_WARNINGS = 20;

/**
 * Keeps secrets out of an answer. The answer is built from `redactedCorpus`, and each part that it shows is
 * then passed to one of the `check` methods, so only the secrets that the output would contain are reported.
 */
export class SecretGuard {
  readonly #findings = new Map<string, SecretFinding>();
  /** The findings that would appear in the output unredacted. */
  readonly #exposed = new Set<SecretFinding>();
  /** Caches the secrets of the last file read, because a file's excerpts are checked consecutively. */
  #source: { text: string; pieces: ReturnType<typeof piecesOfSecrets> } | undefined;

  constructor(readonly mode: SecretMode) {}

  clean(text: string): string {
    return this.mode === "redact" ? redactSecrets(text) : text;
  }

  /**
   * Redacts a signature or doc comment, which may hold a truncated secret or one without its name.
   * `read` returns the file's text.
   */
  async cleanExcerpt(excerpt: string, read: () => Promise<string>): Promise<string> {
    return this.mode === "redact" ? redactSecrets(excerpt, await this.#knownIn(excerpt, read)) : excerpt;
  }

  /** Checks and redacts a text that is shown whole. `label` is reported in place of a path. */
  pass(label: string, text: string): string {
    const secrets = findSecrets(text);
    this.checkFound(label, secrets);
    return secrets.length > 0 ? this.clean(text) : text;
  }

  /**
   * Records the secrets in the `shown` ranges. `text` must be the whole original, since a
   * slice can start inside a key.
   */
  checkText(path: string, text: string, shown?: readonly LineRange[]): void {
    this.checkFound(path, findSecrets(text), shown);
  }

  /** Like `checkText`, for secrets that are already known, such as those stored in the index. */
  checkFound(path: string, secrets: readonly SecretMatch[], shown?: readonly LineRange[]): void {
    for (const { kind, line, endLine } of secrets) {
      if (shown?.some((range) => overlaps(range, { startLine: line, endLine })) ?? true)
        this.add({ path, line, kind });
    }
  }

  /**
   * Records the secrets in shown symbols. `outline` is the original, while `shown` may come from its redacted
   * copy. `read` returns the file's text.
   */
  async checkOutline(
    path: string,
    outline: Outline,
    shown: readonly CodeSymbol[],
    read: () => Promise<string>,
  ): Promise<void> {
    const lines = new Set(shown.map(({ line }) => line));
    for (const symbol of outline.symbols) {
      if (!lines.has(symbol.line)) continue;
      // A type can reach past the point where a long signature is cut.
      const { signature, type = [], extends: bases = [], implements: traits = [] } = symbol;
      const further = [type, bases, traits].flat().filter((text) => !signature.includes(text));
      for (const text of [signature, ...further])
        await this.checkExcerpt(path, text, { startLine: symbol.line, endLine: symbol.endLine }, read);
      if (symbol.doc) await this.checkExcerpt(path, symbol.doc, rangeOf(symbol), read);
    }
    for (const { source = "", line } of [...outline.imports, ...outline.exports]) {
      await this.checkExcerpt(path, source, { startLine: line, endLine: Number.POSITIVE_INFINITY }, read);
    }
  }

  /**
   * Records the secrets in a text derived from some lines of a file. The file is read only when necessary.
   */
  async checkExcerpt(
    path: string,
    excerpt: string,
    from: LineRange,
    read: () => Promise<string>,
  ): Promise<void> {
    for (const { kind, start, end } of findSecrets(excerpt, await this.#knownIn(excerpt, read))) {
      const [value = ""] = excerpt.slice(start, end).split(/\s/, 1);
      const offset = new Lines(await read())
        .slice(from)
        .split("\n")
        .findIndex((line) => line.includes(value));
      this.add({ path, line: from.startLine + Math.max(0, offset), kind });
    }
  }

  /** Warns of what the checks found or, in `fail` mode, throws. */
  report(run: Run): SecretFinding[] {
    const findings = [...this.#findings.values()].sort((a, b) => byPath(a, b) || a.line - b.line);
    const place = ({ path, line }: SecretFinding): string => `${shownPath(run, path)}:${line}`;
    const exposed = findings.filter((each) => this.#exposed.has(each));
    if (this.mode === "fail" && exposed.length > 0) {
      const places = listSome(
        exposed.map((each) => `${place(each)} (${each.kind})`),
        MAX_WARNINGS,
      );
      const advice = "Remove them, add those files to .aiignore, or use --secrets redact.";
      throw new RepobriefError(
        "secrets_found",
        `Found ${plural(exposed.length, "possible secret")}: ${places}.`,
        "",
        { remedy: { action: "hide_secrets", advice } },
      );
    }
    for (const each of findings.slice(0, MAX_WARNINGS)) {
      const subject = `${place(each)}: a possible secret (${each.kind})`;
      run.warn(
        this.mode === "warn"
          ? {
              code: "secret_exposed",
              message: `${subject} is in the output.`,
              remedy: byCommand("--secrets redact hides it."),
            }
          : { code: "secret_redacted", message: `${subject} is redacted.` },
      );
    }
    if (findings.length > MAX_WARNINGS) {
      run.warn({
        code: "more_secrets",
        message: `There are ${formatNumber(findings.length)} possible secrets in all.`,
        remedy: byCommand("--json lists them."),
      });
    }
    return findings;
  }

  add(finding: SecretFinding, isRedacted = this.mode === "redact"): void {
    const known = getOrCreate(
      this.#findings,
      `${finding.path}\0${finding.line}\0${finding.kind}`,
      () => finding,
    );
    if (!isRedacted) this.#exposed.add(known);
  }

  async #knownIn(excerpt: string, read: () => Promise<string>): Promise<SecretSpan[]> {
    if (!needsWholeFile(excerpt)) return [];
    const text = await read();
    if (this.#source?.text !== text) this.#source = { text, pieces: piecesOfSecrets(text) };
    return findPieces(excerpt, this.#source.pieces);
  }
}

/** Returns the label that replaces a path when a secret is found in a commit message. */
export function commitLabel(id: string): string {
  return `(commit ${id.slice(0, 12)})`;
}
