import { getOrCreate } from "../core/collections.js";
import { Lines } from "./lines.js";
import { SECRET_PATTERNS } from "./secret-patterns.js";

/** Where a secret's value lies in a text. */
export interface SecretMatch {
  kind: string;
  start: number;
  end: number;
  line: number;
  endLine: number;
}

/** In order, and without overlaps. */
export function findSecrets(text: string): SecretMatch[] {
  const spans: { kind: string; start: number; end: number }[] = [];
  const checked = new Map<RegExp, boolean>();
  for (const { kind, pattern, needs, accept } of SECRET_PATTERNS) {
    if (needs && !getOrCreate(checked, needs, () => needs.test(text))) continue;
    // Unlike `matchAll`, `exec` does not copy the pattern, which costs more than scanning a small file.
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const span = match.indices?.groups?.value;
      if (span && (accept?.(match) ?? true)) spans.push({ kind, start: span[0], end: span[1] });
    }
  }
  if (spans.length === 0) return [];
  // The sort is stable, so where two patterns agree the earlier, more specific one names the kind.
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
export function redactSecrets(text: string): string {
  let result = "";
  let position = 0;
  for (const { kind, start, end, line, endLine } of findSecrets(text)) {
    result += `${text.slice(position, start)}[REDACTED:${kind}]${"\n".repeat(endLine - line)}`;
    position = end;
  }
  // A marker changes what its neighbours look like, which can expose one more.
  return position === 0 ? text : redactSecrets(result + text.slice(position));
}
