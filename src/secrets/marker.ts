const MARKER = /\[REDACTED:[a-z-]+\]/;

const NOTICE =
  "Each [REDACTED:…] replaces a possible secret in this prompt only. " +
  "The files hold the real values: keep those, and never write the placeholder into a file.";

/** What takes the place of a secret's value. */
export function markerOf(kind: string): string {
  return `[REDACTED:${kind}]`;
}

/** What a model must be told about a text, if anything. The text decides, since the team index's is redacted already. */
export function noticeFor(text: string): string | undefined {
  return MARKER.test(text) ? NOTICE : undefined;
}
