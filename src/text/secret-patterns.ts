export interface SecretPattern {
  kind: string;
  /** Global, with indices, and with a group named `value`. Repeats are bounded, to stay linear. */
  pattern: RegExp;
  accept?: (match: RegExpMatchArray) => boolean;
}

/** Templates, variables, masks and our own marker. */
const REFERENCE = /^[$%<{[(@*&!\\/.~`]|\$\{|\$\(|\{\{|#\{|%[svd(]|\.\.\.|…|(.)\1{5}|^\w+:\/\//;
const PLACEHOLDER =
  /^(your|my|some|the)[-_ ]|example|placeholder|change[-_]?me|redacted|dummy|[-_]here$|^(pass(word)?|secret|token|pwd|user(name)?)$/i;
/** `resetPassword`, `DB_PASSWORD`, `auth.password.label`: a name for a secret, not a secret. */
const NAME = /^(?=.*(pass(word|wd|phrase)|secret|token|api[_-]?key|auth))[a-z_.:/-]+$/i;
/** What follows `password =` in code: a variable, member, type or call. */
const EXPRESSION = /^[\w$]+(\.|::|->|\?\.|[([<])[a-z_$"'\])]|[([{<]$/i;

function valueIn(match: RegExpMatchArray): string {
  return match.groups?.value ?? "";
}

function isLiteral(match: RegExpMatchArray): boolean {
  const value = valueIn(match);
  return !REFERENCE.test(value) && !PLACEHOLDER.test(value) && !NAME.test(value);
}

function isCredential(match: RegExpMatchArray): boolean {
  const value = valueIn(match);
  if (!isLiteral(match)) return false;
  if (match.groups?.quote) return true;
  if (EXPRESSION.test(value)) return false;
  // Unquoted, it is a value only in a settings file or a shell line, never before `,`, `;` or `)`.
  const next = match.input?.[(match.index ?? 0) + match[0].length] ?? "";
  if (/[,;)]/.test(next) && /\s/.test(match[0])) return false;
  return /[\d!@#%^+]/.test(value) ? /[a-z]/i.test(value) : /^[a-z]{16,}$|^[a-z]+(-[a-z]+){2,}$/.test(value);
}

function isOpaque(match: RegExpMatchArray): boolean {
  return isCredential(match) && /\d|[a-z][A-Z].*[a-z][A-Z]|^[a-zA-Z]{20,}$/.test(valueIn(match));
}

/** A key, then `=`, `:`, `:=` or `=>`, perhaps after a closing quote or a type, then a value. */
function assignment(key: string, value: string): RegExp {
  const type = String.raw`(?::[ \t]*&?\w{1,12}(?=[ \t]*=)| string(?= =))?`;
  const operator = String.raw`["'\]]{0,2}${type}[ \t]{0,40}(?::=|=>|[:=](?![:=]))[ \t]{0,40}`;
  return new RegExp(`(?:${key})${operator}(?<quote>["'\`]?)${value}\\k<quote>`, "dgi");
}

function token(kind: string, shape: string): SecretPattern {
  return {
    kind,
    pattern: new RegExp(String.raw`(?<![\w-])(?<value>${shape})(?![A-Za-z0-9])`, "dg"),
    accept: (match) => !/(.)\1{11}/.test(valueIn(match)),
  };
}

const KEY_LABEL = "[A-Z0-9 ]{0,30}PRIVATE +KEY(?: BLOCK)?-----";
// Through the footer where there is one; otherwise the header and any lines of base64 after it.
const PRIVATE_KEY = String.raw`-----BEGIN ${KEY_LABEL}(?:(?:(?!-----)[^]){0,16000}-----END ${KEY_LABEL}|(?:(?:\s|\\n){1,40}[A-Za-z0-9+/=]{16,200}){0,300})`;

/** The most specific come first. */
export const SECRET_PATTERNS: readonly SecretPattern[] = [
  { kind: "private-key", pattern: new RegExp(`(?<value>${PRIVATE_KEY})`, "dg") },
  token("aws-access-key", "(?:AKIA|ABIA|ACCA|ASIA)[A-Z0-9]{16}"),
  token("github-token", String.raw`gh[pousr]_[A-Za-z0-9]{30,255}|github_pat_\w{40,255}`),
  token("gitlab-token", String.raw`glpat-[\w-]{20,255}`),
  token("slack-token", "xox[abeprs]-[0-9][A-Za-z0-9-]{9,255}"),
  token("stripe-key", "[rs]k_live_[A-Za-z0-9]{16,255}"),
  token("google-api-key", String.raw`AIza[\w-]{35}`),
  token("npm-token", "npm_[A-Za-z0-9]{36}"),
  token("hugging-face-token", "hf_[A-Za-z0-9]{34,40}"),
  token("api-key", String.raw`sk-(?:(?:ant|proj|svcacct|admin)-[\w-]{20,255}|[A-Za-z0-9]{32,255})`),
  token("jwt", String.raw`eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{10,2000}`),
  {
    kind: "api-key",
    pattern: assignment("api[_-]?key", String.raw`(?<value>[\w+/=.-]{20,500})`),
    accept: isCredential,
  },
  {
    kind: "bearer-token",
    pattern: assignment("bearer|authorization", String.raw`(?:\w{4,6} )?(?<value>[\w+/=.~-]{8,4000})`),
    accept: isOpaque,
  },
  {
    kind: "bearer-token",
    pattern: /\bBearer (?<value>[\w+/=.~-]{20,4000})/dg,
    accept: (match) => isLiteral(match) && /\d/.test(valueIn(match)),
  },
  {
    kind: "access-token",
    pattern: assignment("(?:access|auth|api|refresh)[_-]?token", String.raw`(?<value>[\w+/=.-]{20,4000})`),
    accept: isOpaque,
  },
  {
    kind: "password",
    pattern: assignment(
      "secret(?:[_-]?(?:access[_-]?)?key)?|password|passwd|passphrase|pwd",
      // Only a quoted value may hold the punctuation that ends an expression.
      String.raw`(?<value>(?<=["'\`])[^\s"'\`]{8,500}|[^\s"'\`,;)]{8,500})`,
    ),
    accept: isCredential,
  },
  {
    kind: "url-password",
    pattern: /:\/\/[\w.%-]{0,64}:(?<value>[^\s"'`/@]{6,200})@[\w[]/dg,
    accept: isLiteral,
  },
];
