import { isKeyHeader, PRIVATE_KEY, PUTTY_KEY } from "./private-key-pattern.js";
import { isCredential, isGenerated, isLiteral, isOpaque } from "./values.js";

export interface SecretPattern {
  kind: string;
  /**
   * Global, with indices, and with a group named `value`. To stay linear, a repeat is bounded,
   * or consumes what it reads, or stops before the next place where a match could start.
   */
  pattern: RegExp;
  /** A cheaper test, shared between patterns, that any text with a match passes. */
  needs?: RegExp;
  accept?: (match: RegExpMatchArray) => boolean;
}

/** V8 runs `x*` without a stack, but `x{8,}` overflows it on a run of megabytes. */
function atLeast(count: number, characters: string): string {
  return `${characters}{${count}}${characters}*`;
}

const KEY_CHARACTER = String.raw`[\w+/=.~-]`;
const LONG_KEY = atLeast(20, KEY_CHARACTER);
const PASSWORD_NAME = [
  "secret(?:[_-]?(?:access[_-]?)?key(?:_base)?)?",
  "pass(?:word|wd|phrase|(?<=(?:db|mysql|redis|smtp|mail|admin)_?pass))",
  "pwd",
].join("|");
const VAGUE_NAME = [
  "token(?<!(?:page|next|continuation|sync)_?token)",
  "key(?<=(?:access|account|private|signing|encryption|master)[_-]?key)",
  "_auth",
].join("|");
/** A part of every name that the patterns look for. */
const SECRET_NAME =
  /secret|pass(?:[wp]|(?<=\wpass))|pwd|token|key(?<=[egintsr][_-]?key)|bearer|_auth|authoriz/i;
const PASSWORD = [
  `(?<=")${atLeast(8, String.raw`[^\s"]`)}`,
  `(?<=')${atLeast(8, String.raw`[^\s']`)}`,
  // Punctuation ends a bare value, except on a line of a dotenv or properties file.
  String.raw`(?<=^(?:export )?[\w.]{1,80}=)${atLeast(8, String.raw`[^\s"'\x60]`)}`,
  atLeast(8, String.raw`[^\s"'\x60,;)]`),
].join("|");

/** A name, then `=`, `:`, `:=` or `=>`, perhaps after a closing quote or a type, then a value. */
function assignment(name: string, value: string, scheme = ""): RegExp {
  const close = String.raw`(?:\\?["']\]?)?`;
  const type = String.raw`(?::[ \t]?&?\w{1,12}(?= ?= )| string(?= =))?`;
  const operator = String.raw`[ \t]{0,40}(?::=|=>|[:=](?![:=]))[ \t]{0,40}`;
  // Formatters move a long string to the next line, in Python between parentheses.
  const wrapped = String.raw`(?:(?<==[ \t]?)\(?\s{0,80}(?=["']))?`;
  const quote = String.raw`(?:[bur](?=["']))?(?<quote>\\?["'\x60]|)`;
  return new RegExp(
    `(?:${name})${close}${type}${operator}${wrapped}${quote}${scheme}(?<value>${value})\\k<quote>`,
    "dgim",
  );
}

/** A token that its issuer marks with a prefix. */
function token(kind: string, prefix: string, rest: string): SecretPattern {
  // Looking back only after the prefix lets V8 skip ahead to it. An escape such as `\n` ends a word.
  const startsWord = String.raw`(?<=(?:^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-F]{2})(?:${prefix}))`;
  return {
    kind,
    pattern: new RegExp(`(?<value>(?:${prefix})${startsWord}(?:${rest}))(?![A-Za-z0-9])`, "dg"),
    accept: (match) => !/(.)\1{11}/.test(match[0]),
  };
}

/** The most specific come first. */
export const SECRET_PATTERNS: readonly SecretPattern[] = [
  { kind: "private-key", pattern: PRIVATE_KEY, accept: isKeyHeader },
  { kind: "private-key", pattern: PUTTY_KEY },
  token("private-key", "AGE-SECRET-KEY-1", "[A-Z0-9]{58}"),
  token("aws-access-key", "A(?:KIA|BIA|CCA|SIA)", "[A-Z0-9]{16}"),
  token("github-token", "gh[pousr]_", "[A-Za-z0-9]{30,255}"),
  token("github-token", "github_pat_", String.raw`\w{40,255}`),
  token("gitlab-token", "glpat-", String.raw`[\w-]{20,255}`),
  token("slack-token", "xox[abeprs]-|xapp-", "[0-9][A-Za-z0-9-]{9,255}"),
  token("slack-webhook", String.raw`hooks\.slack\.com/services/`, String.raw`T\w{8,12}/B\w{8,12}/\w{20,40}`),
  token("stripe-key", "[rs]k_live_|whsec_", "[A-Za-z0-9]{16,255}"),
  token("google-api-key", "AIza", String.raw`[\w-]{35}`),
  token("google-client-secret", "GOCSPX-", String.raw`[\w-]{28}`),
  token("sendgrid-key", String.raw`SG\.`, String.raw`[\w-]{22}\.[\w-]{43}`),
  token("npm-token", "npm_", "[A-Za-z0-9]{36}"),
  token("pypi-token", "pypi-AgE", String.raw`[\w-]{50,1000}`),
  token("hugging-face-token", "hf_", "[A-Za-z0-9]{34,40}"),
  token("api-key", "sk-", String.raw`(?:ant|proj|svcacct|admin|or)-[\w-]{20,255}|[A-Za-z0-9]{32,255}`),
  {
    // The later parts are optional so that a run of false starts is consumed, not tried again and again.
    ...token("jwt", "eyJ", String.raw`[\w-]*(?<signed>\.eyJ[\w-]*\.${atLeast(10, String.raw`[\w-]`)})?`),
    accept: (match) => match.groups?.signed !== undefined,
  },
  {
    kind: "api-key",
    needs: SECRET_NAME,
    pattern: assignment("api[_-]?key", LONG_KEY),
    accept: isCredential,
  },
  {
    kind: "bearer-token",
    needs: SECRET_NAME,
    pattern: assignment(
      "bearer|authorization",
      atLeast(8, KEY_CHARACTER),
      "(?:(?:bearer|basic|token|bot) )?",
    ),
    accept: isOpaque,
  },
  {
    kind: "bearer-token",
    needs: SECRET_NAME,
    pattern: new RegExp(`Bearer (?<value>${LONG_KEY})`, "dg"),
    accept: (match) => isLiteral(match) && /\d/.test(match[0]),
  },
  {
    kind: "password",
    needs: SECRET_NAME,
    pattern: assignment(PASSWORD_NAME, PASSWORD),
    accept: isCredential,
  },
  {
    kind: "access-token",
    needs: SECRET_NAME,
    pattern: assignment("token(?<=(?:access|auth|api|refresh)[_-]?token)", LONG_KEY),
    accept: isOpaque,
  },
  {
    kind: "access-token",
    needs: SECRET_NAME,
    pattern: assignment(VAGUE_NAME, LONG_KEY),
    accept: isGenerated,
  },
  {
    kind: "password",
    needs: SECRET_NAME,
    pattern: /<password>(?<value>[^\s<]{8,500})<\//dgi,
    accept: isLiteral,
  },
  {
    kind: "url-password",
    pattern: /:\/\/[\w.%+@-]{0,64}:(?<value>[^\s"'`/]{6,200})@[\w[$]/dg,
    accept: isLiteral,
  },
];
