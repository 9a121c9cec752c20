import { pairPatterns } from "./pair-patterns.js";
import { ENCODED_KEY, isEncodedKey, isKeyHeader, PRIVATE_KEY, PUTTY_KEY } from "./private-key-pattern.js";
import { isCredential, isGenerated, isLiteral, isOpaque } from "./values.js";

export interface SecretPattern {
  /**
   * The secret's kind, or a function that derives it from the match and returns undefined for a non-secret.
   */
  kind: string | ((match: RegExpMatchArray) => string | undefined);
  /**
   * The pattern must have the flags `d` and `g` and a group named `value`. To keep matching linear, each
   * repetition must be bounded, consume what it reads, or stop before the next possible match.
   */
  pattern: RegExp;
  /** A cheap prefilter, shared between patterns, that every text with a match passes. */
  prefilter?: RegExp;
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
  "pass(?:word|wd|phrase|(?<=(?:db|database|mysql|postgres|pg|redis|rabbitmq|default|smtp|mail|ftp|ldap|admin|root|user)[._]?pass))",
  "pwd",
].join("|");
const VAGUE_NAME = [
  "token(?<!(?:page|next|continuation|sync)_?token)",
  "key(?<=(?:access|account|private|signing|encryption|master)[_-]?key)",
  "_auth",
  'auth(?<="auth)',
].join("|");
/** A prefilter that matches part of every name that the patterns look for. */
const SECRET_NAME =
  /secret|pass(?:[wp]|(?<=[\w.]pass))|pwd|token|key(?<=[egintsr][_-]?key)|bearer|[_"]auth|authoriz/i;
const PASSWORD = [
  `(?<=")${atLeast(8, String.raw`[^\s"]`)}`,
  `(?<=')${atLeast(8, String.raw`[^\s']`)}`,
  // Punctuation ends a bare value, except on a line of a dotenv or properties file.
  String.raw`(?<=^(?:export )?[\w.]{1,80}=)${atLeast(8, String.raw`[^\s"'\x60]`)}`,
  atLeast(8, String.raw`[^\s"'\x60,;)]`),
].join("|");

/** Matches a name, an optional closing quote or type, one of `=`, `:`, `:=` and `=>`, and a value. */
function assignment(name: string, value: string, scheme = ""): RegExp {
  // In `${NAME:-value}` the colon is not an operator.
  const outsideBraces = String.raw`(?!:\S(?<=\$\{[\w.-]{1,80}:\S))`;
  const close = String.raw`(?:\\?["']\]?)?`;
  const type = String.raw`(?::[ \t]?&?\w{1,12}(?= ?= )| string(?= =))?`;
  const operator = String.raw`[ \t]{0,40}(?::=|=>|[:=](?![:=]))[ \t]{0,40}`;
  // Formatters move a long string to the next line, in Python between parentheses.
  const wrapped = String.raw`(?:(?<==[ \t]?)\(?\s{0,80}(?=["']))?`;
  const quote = String.raw`(?:[bur](?=["']))?(?<quote>\\?["'\x60]|)`;
  return new RegExp(
    `(?:${name})${outsideBraces}${close}${type}${operator}${wrapped}${quote}${scheme}(?<value>${value})\\k<quote>`,
    "dgim",
  );
}

/** A token that its issuer marks with a prefix. */
function token(kind: string, prefix: string, rest: string): SecretPattern & { prefix: string } {
  // Looking back only after the prefix lets V8 skip ahead to it. An escape such as `\n` ends a word.
  const startsWord = String.raw`(?<=(?:^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-F]{2})(?:${prefix}))`;
  return {
    kind,
    prefix,
    pattern: new RegExp(`(?<value>(?:${prefix})${startsWord}(?:${rest}))(?![A-Za-z0-9])`, "dg"),
    accept: (match) => !/(.)\1{11}/.test(match[0]),
  };
}

const TOKENS = [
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
    accept: (match: RegExpMatchArray) => match.groups?.signed !== undefined,
  },
];
/** One pass over a text is faster than a pass for each prefix. */
const ANY_PREFIX = new RegExp(TOKENS.map(({ prefix }) => prefix).join("|"));

/** The suffixes of names that hold secrets, each with the values that count as secret. */
const NAMES = [
  { kind: "api-key", name: "api[_-]?key", value: LONG_KEY, accept: isCredential },
  {
    kind: "bearer-token",
    name: "bearer|authorization",
    scheme: "(?:(?:bearer|basic|token|bot) )?",
    value: `${atLeast(8, KEY_CHARACTER)}(?::${KEY_CHARACTER}+)?`,
    accept: isOpaque,
  },
  { kind: "password", name: PASSWORD_NAME, value: PASSWORD, accept: isCredential },
  {
    kind: "access-token",
    name: "token(?<=(?:access|auth|api|refresh)[_-]?token)",
    value: LONG_KEY,
    accept: isOpaque,
  },
  { kind: "access-token", name: VAGUE_NAME, value: LONG_KEY, accept: isGenerated },
];

const PAIRED_NAMES = NAMES.filter(({ scheme }) => !scheme).map((each) => ({
  ...each,
  label: new RegExp(`(?:${each.name})$`, "i"),
  shape: each.value === LONG_KEY ? new RegExp(`^${LONG_KEY}$`) : /^/,
}));

function kindOfPair(match: RegExpMatchArray): string | undefined {
  const { label = "", value = "" } = match.groups ?? {};
  return PAIRED_NAMES.find((each) => each.label.test(label) && each.shape.test(value) && each.accept(match))
    ?.kind;
}

/** The most specific patterns come first. */
export const SECRET_PATTERNS: readonly SecretPattern[] = [
  { kind: "private-key", pattern: PRIVATE_KEY, accept: isKeyHeader },
  { kind: "private-key", pattern: PUTTY_KEY },
  ...TOKENS.map((each) => ({ ...each, prefilter: ANY_PREFIX })),
  { kind: "private-key", pattern: ENCODED_KEY, accept: isEncodedKey },
  ...NAMES.map(({ kind, name, value, scheme, accept }) => ({
    kind,
    prefilter: SECRET_NAME,
    pattern: assignment(name, value, scheme),
    accept,
  })),
  {
    kind: "bearer-token",
    prefilter: SECRET_NAME,
    pattern: new RegExp(`Bearer (?<value>${LONG_KEY})`, "dg"),
    accept: (match) => isLiteral(match) && /\d/.test(match[0]),
  },
  ...pairPatterns(PAIRED_NAMES.map(({ name }) => name).join("|")).map((pattern) => ({
    kind: kindOfPair,
    prefilter: SECRET_NAME,
    pattern,
  })),
  {
    // SQL's CREATE USER and ALTER ROLE.
    kind: "password",
    prefilter: /identified|password '/i,
    pattern:
      /(?:BY|RD) (?<quote>')(?<=IDENTIFIED (?:WITH \w{1,40} )?BY '|\b(?:USER|ROLE) [^\n;]{1,200}PASSWORD ')(?<value>[^\s']{8,500})'/dgi,
    accept: isCredential,
  },
  {
    // An option on a command line, a line of a .netrc, and Redis's settings. Prose has these words too.
    kind: "password",
    prefilter: SECRET_NAME,
    pattern:
      /pass(?:word(?<=(?:--(?:\w{1,20}-)?|\blogin \S{1,80}\s{1,20})password)|(?<=requirepass)) (?<quote>["']?)(?<value>[^\s"'`]{8,500})\k<quote>/dg,
    accept: (match) => isLiteral(match) && /^[^-](?=.*\d)/.test(match.groups?.value ?? ""),
  },
  {
    // WordPress's keys and salts hold any character.
    kind: "password",
    pattern:
      /_(?:KEY|SALT)(?<=(?:AUTH|LOGGED_IN|NONCE)_\w{3,4})', {0,20}'(?<value>[^\n']{64}|[^\s']{20,128})'/dg,
  },
  {
    kind: "url-password",
    pattern: /:\/\/[\w.%+@-]{0,64}:(?<value>[^\s"'`/]{6,200})@[\w[$]/dg,
    accept: isLiteral,
  },
];
