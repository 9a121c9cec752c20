import { getOrCreate } from "../core/collections.js";
import { Lines } from "../text/lines.js";
import { markerOf } from "./marker.js";
import { SECRET_PATTERNS } from "./patterns.js";

/** Where a secret's value lies in a text. */
export interface SecretSpan {
  kind: string;
  start: number;
  end: number;
}

export interface SecretMatch extends SecretSpan {
  line: number;
  endLine: number;
}

/**
 * In a chain of keys that hide each other, a pass finds only one. After this many
 * passes the whole line is redacted.
 */
const MAX_EXACT_PASSES = 4;

/**
 * Finds secrets, sorted and without overlaps. `known` adds secrets that cannot be
 * recognised from this text alone.
 */
export function findSecrets(text: string, known: readonly SecretSpan[] = []): SecretMatch[] {
  const spans = [...known];
  const checked = new Map<RegExp, boolean>();
  for (const { kind, pattern, prefilter, accept } of SECRET_PATTERNS) {
    if (prefilter && !getOrCreate(checked, prefilter, () => prefilter.test(text))) continue;
    // Unlike `matchAll`, `exec` does not copy the pattern, which costs more than scanning a small file.
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const span = match.indices?.groups?.value;
      if (!span || accept?.(match) === false) continue;
      const found = typeof kind === "string" ? kind : kind(match);
      if (found) spans.push({ kind: found, start: span[0], end: span[1] });
    }
  }
  if (spans.length === 0) return [];
  // The sort is stable, so if two patterns match at one offset, the more specific pattern names the kind.
  spans.sort((a, b) => a.start - b.start);

  const lines = new Lines(text);
  const matches: SecretMatch[] = [];
  for (const span of spans) {
    const last = matches.at(-1);
    if (!last || span.start >= last.end) {
      matches.push({ ...span, line: lines.lineAt(span.start), endLine: lines.lineAt(span.end - 1) });
    } else if (span.end > last.end) {
      last.end = span.end;
      last.endLine = lines.lineAt(span.end - 1);
    }
  }
  return matches;
}

/** Replaces each value with a marker. Every line keeps its number, and the result has no findings. */
export function redactSecrets(text: string, known: readonly SecretSpan[] = []): string {
  let result = text;
  // Inserting a marker changes the text around it, which can expose another secret.
  for (let pass = 1, found = findSecrets(text, known); found.length > 0; pass++, found = findSecrets(result))
    result = withMarkers(result, pass <= MAX_EXACT_PASSES ? found : wholeLines(result, found));
  return result;
}

function withMarkers(text: string, secrets: readonly SecretMatch[]): string {
  let result = "";
  let position = 0;
  for (const { kind, start, end } of secrets) {
    // Each line gets a marker, since a search result or a hunk may show only the middle of a key.
    result += text.slice(position, start) + text.slice(start, end).replace(/[^\n]+/g, markerOf(kind));
    position = end;
  }
  return result + text.slice(position);
}

function wholeLines(text: string, secrets: readonly SecretMatch[]): SecretMatch[] {
  const widened: SecretMatch[] = [];
  for (const secret of secrets) {
    const last = widened.at(-1);
    if (last && secret.end <= last.end) continue;
    const lineEnd = text.indexOf("\n", secret.end);
    const [end, { endLine }] = [lineEnd < 0 ? text.length : lineEnd, secret];
    if (last?.endLine === secret.line) Object.assign(last, { end, endLine });
    else widened.push({ ...secret, start: text.lastIndexOf("\n", secret.start) + 1, end });
  }
  return widened;
}
