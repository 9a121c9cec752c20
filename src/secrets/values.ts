/**
 * Only the start of a value is examined, which is enough and keeps the tests below cheap on hostile input.
 */
const JUDGED_LENGTH = 200;
const CONTEXT_LENGTH = 80;

const NOT_LITERAL: readonly RegExp[] = [
  // Variables and templates.
  /^\$(?:[A-Z_\d]+|[A-Za-z_]+\d?)(?![A-Za-z\d!@#%^])|^\$\(|^%[\w(]\w*[%)]|^%env\(|%[svd]['"]?$|^@\w+@$|[$#{]\{|\{\$?\w*\}/,
  // Brackets, the code between two strings, regular expressions, and YAML's anchors and tags.
  /^[<{[(),;\\]|^\+.*\+$|^\..*\.$|^\.[*+]|^[*&!@:][a-z_.-]+$/i,
  // Paths, addresses and versions.
  /^(?:\.{1,2}|~|[A-Z]:)[/\\]|^\/[a-z\d_.-]+(?:\/|$)|^\/[A-Z][a-z]+\/|^\w+:\/\/|^(?:[\^~>=v]*\d+\.\d+\.|workspace:)/,
  // Masks, and the marker that redaction leaves.
  /\.\.\.|…|([*x•#0])\1{5}|^(.)\2+$|^\*+[a-z]+\*+$|redacted/i,
];
const PLACEHOLDER =
  /^(?:your|insert|replace|enter)[-_]|^(?:my|some|the)[-_]\D*$|example|placeholder|change[-_]?me|dummy|[-_]here$|^your[a-z]*here$/i;
const STOCK_WORD =
  /^(?:pass(?:word|wd|phrase)?\d?|secret|token|user(?:name)?|required|optional|undefined|disabled|redacted)$/i;
const MENTIONS_SECRET = /pass(?:word|wd|phrase)|secret|token|key|auth|credential/i;
/** Several words, as in `resetPassword`, `OAUTH2_SECRET` or `auth.password.label`. */
const WORDS = /^(?=.*(?:[_.:/-]|[a-z][A-Z]))(?:[A-Za-z_.:/-]+\d?|[A-Z\d_]+)$/;
/** `Passwort`, `パスワード`: the label of a form's field. */
const LABEL =
  /^(?:\p{Lu}\p{Ll}+(?:-\p{Ll}+)?|[^\d\p{sc=Latin}]+|[\p{L}-]*[^\0-\x7f][\p{L}-]*)[:.?]?$|\p{Lo}{4}/u;
/** A member, call, index or generic type. */
const EXPRESSION = /^[&*!@]?[a-z_$][\w$]*(?:(?:[?!]?\.|::|->)[a-z_$#]|[([<{])|^(?:big)?u?int\d+array/i;

function valueIn(match: RegExpMatchArray): string {
  return (match.groups?.value ?? "").slice(0, JUDGED_LENGTH);
}

/** Returns the text just before the match, on the same line. */
export function textBefore({ input = "", index = 0 }: RegExpMatchArray): string {
  const text = input.slice(Math.max(0, index - CONTEXT_LENGTH), index);
  return text.slice(text.lastIndexOf("\n") + 1);
}

export function textAfter(match: RegExpMatchArray): string {
  const end = (match.index ?? 0) + match[0].length;
  return match.input?.slice(end, end + CONTEXT_LENGTH) ?? "";
}

/** Generated keys switch between digits and letters, or between cases, far more often than names do. */
function looksGenerated(value: string): boolean {
  if (value.length < 20 || !/^[\w+/=.~-]+$/.test(value)) return false;
  const unnamed = value.replace(/(?:utf|base|sha|oauth|int|aes)\d+/gi, "");
  const switches = unnamed.match(/\d(?=[A-Za-z])|[A-Za-z](?=\d)|[a-z](?=[A-Z](?![a-z]{2}))/g)?.length ?? 0;
  return switches >= Math.max(4, value.length / 10);
}

/** Whether the value is a literal, as opposed to a variable, a placeholder or the name of a secret. */
export function isLiteral(match: RegExpMatchArray): boolean {
  const value = valueIn(match);
  if (looksGenerated(value)) return true;
  if (NOT_LITERAL.some((pattern) => pattern.test(value))) return false;
  if (PLACEHOLDER.test(value) || STOCK_WORD.test(value)) return false;
  return !(MENTIONS_SECRET.test(value) && WORDS.test(value));
}

/** Whether the value assigned to a name such as `password` looks like a real credential. */
export function isCredential(match: RegExpMatchArray): boolean {
  const value = valueIn(match);
  if (!isLiteral(match)) return false;
  if (looksGenerated(value)) return true;
  const { quote, label } = match.groups ?? {};
  // A paired value is never a variable, and a name in constant case does not belong to a form field.
  if (label)
    return !/^-|^[A-Z]+(?:_[A-Z]+)+$/.test(value) && (/^[A-Z\d]+_\w+$/.test(label) || !LABEL.test(value));
  const before = textBefore(match);
  // A branch of `a ? "password" : "b"`, or a part of an ARN or a route.
  if (/\? ["']?[\w.-]*$|[\w/]:$/i.test(before)) return false;
  // The name of a Kubernetes secret.
  if (/existing\w*$/i.test(before) || (/^secret/i.test(match[0]) && /(?:from|pull|tls)_?$/i.test(before)))
    return false;
  if (quote) return !LABEL.test(value) && !repeatsName(value, before);
  return !EXPRESSION.test(value) && isBareValue(match, before);
}

/** Detects a UI label that starts with the same word as its key, as in `"mail_password": "Mail-Passwort"`. */
function repeatsName(value: string, before: string): boolean {
  const first = /^(\p{Lu}\p{L}+)(?:-\p{L}+)+$/u.exec(value)?.[1];
  return first !== undefined && before.toLowerCase().includes(first.toLowerCase());
}

/** Without quotes, a word is a value in a settings file or a shell line, but a variable in code. */
function isBareValue(match: RegExpMatchArray, before: string): boolean {
  const value = valueIn(match);
  const after = textAfter(match);
  const isSpaced = /\s/.test(match[0]);
  const isIdentifier = /^[a-z_$][\w$]*$/i.test(value);
  if (isIdentifier && /^[,)]|^ ?[|&?+=]/.test(after)) return false;
  if (isSpaced && /^[,;)]/.test(after)) return false;
  // A digit can end a word of a variable's name, as in `oauth2_token`.
  if (/ = [a-z]+\d?(?:_[a-z]+\d?)*_[a-z]+$/.test(match[0])) return false;
  if (/\d|.[!@#%^+]/.test(value))
    return !(isIdentifier && /^\s*(?:const|let|var) |\w\.\w*$/.test(before) && isSpaced);

  // A value of letters alone counts only on a line of its own, such as `password: word` or `PASSWORD=word`.
  const isWholeLine =
    /^[\s+-]*(?:export |ENV )?[\w.-]*$/.test(before) && /^[ \t]*(?:\r?\n|$)|^ +#/.test(after);
  if (!isWholeLine || / :?=/.test(match[0]))
    return isWholeLine && /^[a-z]{16,}$|^[a-z]+(-[a-z]+){2,}$/.test(value);
  return /^[A-Z_]+=/.test(match[0]) ? !/^[A-Z_]+$/.test(value) : /^[a-z]+(?:-[a-z]+)*$/.test(value);
}

/** A stricter test for names such as `authorization`, whose value is often a plain word like a role. */
export function isOpaque(match: RegExpMatchArray): boolean {
  return /\d|[a-z][A-Z].*[a-z][A-Z]|=$|^[a-zA-Z]{20,}$/.test(valueIn(match)) && isCredential(match);
}

/** The strictest test, for names as vague as `token`. */
export function isGenerated(match: RegExpMatchArray): boolean {
  return looksGenerated(valueIn(match));
}
