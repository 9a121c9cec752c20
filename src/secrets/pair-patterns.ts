const QUOTE = `\\\\?["'\\x60]`;
const LABEL_CHARACTER = String.raw`[\w.:-]`;
const LABEL = `${LABEL_CHARACTER}{1,80}`;
const SPACE = String.raw`\s{0,80}`;
const ATTRIBUTES = String.raw`(?:\s{1,80}(?!value)[\w:]{1,30}="[^"<>]{0,80}"){0,2}`;
/** Matches the start of a record's name field, up to the name itself. */
const NAME_FIELD = `(?:name|key)(?:${QUOTE})? {0,20}(?:=>|[:=]) ?(?:${QUOTE})?`;
const VALUE_FIELD = String.raw`(?:${QUOTE})?(?:parameter|\w{1,9}:)?value(?:${QUOTE})? {0,20}(?:=>|[:=]) ?`;
/** The suffixes of functions that take a setting's name followed by its value or default. */
const ACCESSOR =
  "define|env|var|variable|get|set|put|add|fetch|default|property|config|setting|option|string|str|value|header|param|parameter|attribute|_or|orelse";

/**
 * Matches `link` right after a name that follows `lead`. The link is tested first because it rarely matches.
 */
function form(lead: string, link: string): string {
  return `(?=${link})(?<=${lead}${LABEL})${link}`;
}

/** The syntax between a name and a quoted value. */
const BEFORE_STRING = [
  // define("NAME", "value") and environ.get("NAME", default="value")
  form(String.raw`(?:${ACCESSOR})\(${SPACE}["']`, String.raw`["'] ?,${SPACE}(?:default\w{0,5} ?[:=] ?)?`),
  // env.NAME || "value", ENV.fetch("NAME") { "value" } and var("NAME").unwrap_or("value")
  String.raw`(?:["'][\])])?${SPACE}(?:\|\|=?|\?\?=?|\?:|(?<=\s)or|(?<=\) )\{|\.(?:unwrap_or|orElse|getOrElse)\()${SPACE}`,
  // setPassword("value") and builder.password("value")
  String.raw`\((?<=(?:\b(?:set|with)\w{1,40}|\.password)\()`,
  form(String.raw`^[ \t]{0,40}# ?define[ \t]{1,9}`, String.raw`[ \t]{1,40}[L@]?`),
  // Terraform's variable "name" { default = "value" }
  form('variable "', String.raw`" ?\{[^{}]{0,300}?\sdefault {0,20}= `),
  // <add key="Name" value="value"/> and { name: "NAME", value: "value" }
  form(NAME_FIELD, `(?:${QUOTE})?,?${ATTRIBUTES}${SPACE}${VALUE_FIELD}`),
].join("|");

/** The syntax between a name and a value that may be unquoted. */
const BEFORE_WORD = [
  // The environment in a Dockerfile, a shell or a web server's settings.
  form(
    String.raw`^[ \t]{0,40}(?:ENV|setenv|setx|set -\w{1,9}|\w{1,9}_param)[ \t]{1,9}`,
    String.raw`[ \t]{1,40}`,
  ),
  // The default in ${NAME:-value}, and in Spring's ${name:value}.
  form(String.raw`\$\{`, ":(?:[-=]|(?![-=?+]))"),
  // YAML's name: and value:, in braces and on two lines.
  form(String.raw`\{ ?${NAME_FIELD}`, `["']?, ?value: `),
  form(NAME_FIELD, String.raw`["']?[ \t]{0,40}(?:#.{0,200})?\r?\n[ \t]{0,80}(?:parameter)?value: {1,9}`),
].join("|");

/** The syntax between a name and the text of an XML element. */
const BEFORE_TEXT = [
  form("<", ">"),
  form(
    `<(?:entry|property|prop|string|setting|param|parameter) (?:name|key)="`,
    `"${ATTRIBUTES}>(?:${SPACE}<value>)?`,
  ),
  String.raw`</[\w-]{0,20}(?:key|name)>${SPACE}<(?:string|[\w-]{0,20}value)>`,
].join("|");

const VALUE = `(?<value>${[
  // In JSON within a string, the closing quote is escaped.
  String.raw`(?<=")(?:[^\s"\\]|\\(?!")){8,2000}`,
  String.raw`(?<=')[^\s']{8,2000}`,
  String.raw`(?<=\x60)[^\s\x60]{8,2000}`,
  // A bare value stops before a tag or a variable, where the next match could start.
  String.raw`(?<!["'\x60])(?!["'\x60])(?:(?!\$\{)[^\s<]){8,2000}?`,
].join("|")})`;

/**
 * Builds the patterns that pair a name with a value without an assignment operator. `names` matches the end
 * of a name that may hold a secret, and each match captures the whole name as `label`.
 */
export function pairPatterns(names: string): RegExp[] {
  const name = `(?:${names})\\b(?<=(?<label>${LABEL}))`;
  const link = [`(?:${BEFORE_STRING})(?=${QUOTE})`, `(?:${BEFORE_WORD})`, `(?:${BEFORE_TEXT})`].join("|");
  // Without quotes, a value ends with its line, its element or its braces.
  const end = String.raw`(?:\k<quote>(?<=["'\x60])|(?<!["'\x60])(?=;?[ \t]*$|[ \t]+#|</| ?\}))`;
  return [
    `${name}(?:${link})(?<quote>${QUOTE}|)${VALUE}${end}`,
    `value(?<quote>="|": ?")${VALUE}",?${SPACE}"?${NAME_FIELD}${LABEL_CHARACTER}{0,80}?${name}"`,
    String.raw`- value: (?<quote>["']?)${VALUE}\k<quote>[ \t]{0,40}\r?\n[ \t]{1,80}${NAME_FIELD}${LABEL_CHARACTER}{0,80}?${name}["']?[ \t]{0,40}$`,
  ].map((source) => new RegExp(source, "dgim"));
}
