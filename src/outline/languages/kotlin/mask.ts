import { type Disguise, disguise, padded } from "../masks.js";

const asName: Disguise[1] = (word) => word.toUpperCase();

/** Valid Kotlin that the grammar rejects or misreads. */
const DISGUISES: readonly Disguise[] = [
  // Soft keywords used as names. Those in imports and function names stay, because
  // they are read from the tree.
  [/(?<![\w.]|\bfun )(?:where\b(?!\s{1,80}\w+ ?:)|dynamic\b|suspend(?= \{))/g, asName],
  [/(?<![\w.@]|\bfun )get(?= [\w{(]|\((?!\)))/g, asName],
  [/(?<![\w.@]|\bfun )set(?= [\w{]|\((?![\w @]{1,80}(?::[^\n]{1,200})?\)\s{0,80}[{=:]))/g, asName],
  // An annotation or modifier before an accessor or a primary constructor becomes a
  // modifier that the grammar expects.
  [/@[\w.]{3,80}(?:\([^\n"]{0,200}\))?(?=\s{1,80}(?:\w+ )?[gs]et(?:\(|\n))/g, padded("open")],
  [/^@[\w.]{3,80}(?:\(.{0,200}\))?(?=\s(?:\w+ ){0,2}constructor\()/gm, padded("open")],
  [/\b(?:actual|expect)(?= constructor\()/g, padded("open")],
  // A guard in `when` becomes one more condition.
  [/\bif(?<=\n[ \t]{0,80}!?is [\w.<>*?, ]{1,200} if)\b/g, padded(",")],
  // Context parameters become an annotation.
  [/(?<![\w.]|\bfun )context\((?:\w+: |[A-Z])[\w.,:<>*? ]{0,200}\)(?=\s{1,80}[\w@(])/g, padded("@", "a")],
  [/^.*\{$/gm, hideDelegate],
  // In a string with a `$$` prefix, a single dollar sign starts no template.
  [/\$\$(?:"""[\s\S]*?"""|"(?!")[^"\\\n]*(?:\\.[^"\\\n]*)*")/g, (literal) => literal.replaceAll("$", " ")],
  // Quotes that are the last characters of a raw string.
  [/(?<=[^\s"(])"{5}(?!")/g, () => '  """'],
  // The backslash as a character literal.
  [/'\\\\'/g, () => "'\\n'"],
  [/^@(?!file:)\w.*/gm, detachAnnotations],
];

const COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
const LITERAL = /"""[\s\S]*?(?:"""|$)|"(?:[^"\\\n]+|\\.)*"?|'\\?.'|`[^`\n]*`?/;
const BRACE_OR_MEMBER = /(?<=[^\s;]) \}|[{}]|(?<=\s)(?:fun|val|var|class|object|interface)\b/;
const BODY_TOKEN = new RegExp([COMMENT, LITERAL, BRACE_OR_MEMBER].map(({ source }) => source).join("|"), "g");

export function mask(text: string): string {
  const masked = endMembers(disguise(text, DISGUISES));
  // The grammar's scanner loops forever on an annotation that is cut off by the end of the text.
  return masked.includes("@", masked.lastIndexOf("\n")) ? `${masked}\n` : masked;
}

/** Hides `by delegate`, since the class body after it would be read as a lambda passed to the delegate. */
function hideDelegate(line: string): string {
  const start = line.indexOf(" by ");
  const isProperty = /^(?:(?:[@\w:]+ ){0,8}va[lr]|by) /.test(line.trimStart());
  if (start < 0 || isProperty || /["`{}/]/.test(line.slice(start, -1))) return line;
  return `${line.slice(0, start).padEnd(line.length - 1)}{`;
}

/** The grammar needs a line break or a semicolon after the last member of a body. */
function endMembers(text: string): string {
  const holdsMembers: boolean[] = [];
  return text.replace(BODY_TOKEN, (token) => {
    if (token === "{") holdsMembers.push(false);
    else if (/^\w/.test(token)) holdsMembers.fill(true, -1);
    else if (/^ ?\}/.test(token) && holdsMembers.pop() && token === " }") return ";}";
    return token;
  });
}

/**
 * At the top level, the grammar can read an annotated class as an expression without reporting an error. So
 * each annotation there becomes a statement, which the query recognizes by its first letter.
 */
function detachAnnotations(line: string): string {
  let depth = 0;
  let isPast = false;
  return line.replace(/"(?:[^"\\]+|\\.)*"?|[()]| ?@[\w.:]+| /g, (token) => {
    if (token === "(" || token === ")") depth += token === "(" ? 1 : -1;
    if (depth > 0 || isPast || !/^[ @]/.test(token)) return token;
    isPast = token === " ";
    return token.replace(" ", ";").replace("@", "ª").replace(":", "_");
  });
}
