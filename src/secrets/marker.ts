const MARKER = /\[REDACTED:[a-z-]+\]/;

const NOTICE =
  "Each [REDACTED:…] replaces a possible secret in this prompt only. " +
  "The files hold the real values: keep those, and never write the placeholder into a file.";

/** Returns the marker that replaces a secret's value. */
export function markerOf(kind: string): string {
  return `[REDACTED:${kind}]`;
}

/**
 * Returns a notice for the model if the text contains markers. The mode cannot decide this, because the team
 * index's text arrives redacted.
 */
export function noticeFor(text: string): string | undefined {
  return MARKER.test(text) ? NOTICE : undefined;
}
