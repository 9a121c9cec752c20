import { textAfter, textBefore } from "./values.js";

const LABEL = String.raw`\s[A-Z0-9\s]{0,30}PRIVATE\s{1,8}KEY(?: BLOCK)? ?-{4,5}`;
const HEADER = `-----?(?:BEGIN| BEGIN)${LABEL}`;
const FOOTER = `-{4,6} ?END${LABEL}`;
const BASE64 = "[A-Za-z0-9+/=]";
// A scan stops at the next header, so a text full of headers is still read once.
const INSIDE = "(?:(?!----)[^])";

// The look-ahead excludes code that merely lies between a mention of a header and a mention of a footer.
const WHOLE_BODY = `(?=${INSIDE}{0,300}?${BASE64}{40})${INSIDE}{0,16000}${FOOTER}`;
// Lines of a key may be quoted, joined, commented out or marked as a diff.
const FULL_LINE = String.raw`(?:\\[rn]|[\s"'\x60,+#*>\\-]){1,40}${BASE64}{40,16000}`;
const SHORT_LINE = String.raw`(?:\\[rn]|\s){1,40}${BASE64}{16,39}`;
const CIPHER_LINE = String.raw`(?:\\[rn]|\s){1,40}(?:Proc-Type|DEK-Info): [\w,-]{1,80}`;
const CUT_BODY = `(?:${FULL_LINE}|${SHORT_LINE}|${CIPHER_LINE}){0,300}`;

const PUTTY = String.raw`Private-Lines: \d{1,3}(?:\s{1,40}${BASE64}{4,80}(?![\w-])){1,300}`;

/** A header with its key: through the footer if there is one, otherwise as far as the base64 goes. */
export const PRIVATE_KEY = new RegExp(`(?<value>${HEADER}(?<body>${WHOLE_BODY}|${CUT_BODY}))`, "dg");
export const PUTTY_KEY = new RegExp(`(?<value>${PUTTY})`, "dg");
/** A PEM file in base64, as a Kubernetes secret or a kubeconfig has it. */
export const ENCODED_KEY = new RegExp(`(?<value>LS0tLS1CRUdJTi${BASE64}{50}${BASE64}*)`, "dg");

export function isEncodedKey([encoded]: RegExpMatchArray): boolean {
  return Buffer.from(encoded.slice(0, 64), "base64").includes("PRIVATE KEY");
}

/**
 * A header counts as a secret even without a body, unless a placeholder follows or the header is a string
 * that code searches for or concatenates.
 */
export function isKeyHeader(match: RegExpMatchArray): boolean {
  if (match.groups?.body) return true;
  if (/^(?:\\[rn]|\s)*(?:\.\.\.|…|xxx)/i.test(textAfter(match))) return false;
  if (/key["']?\s*[:=]\s*["'`]$/i.test(textBefore(match))) return true;
  return !/^(?:\\[rn])*(?:["'`/({]|\$\{|%s|\\s)/.test(textAfter(match));
}
