import type { Node } from "web-tree-sitter";
import { type Grammar, isGrammar } from "../grammar.js";
import { lex } from "../languages/c/mask/lexer.js";
import { Tokens } from "../languages/sql/tokens.js";
import { scriptOf } from "../languages/vue/grammar.js";
import { descriptorOf } from "../languages.js";
import { loadParser } from "../parser.js";
import { descriptorNamed } from "../registry.js";
import { lastSpanIn, type Span, skipSpaceBefore, sortSpans, spanOf } from "../spans.js";

export interface Comment extends Span {
  /**
   * Set for a docstring that is the whole body of its function or class, which would not compile without it.
   */
  isBody?: boolean;
}

const COMMENT_TYPES = new Set([
  "comment",
  "line_comment",
  "block_comment",
  "multiline_comment",
  "documentation_comment",
  "groovydoc_comment",
  "haddock",
]);
/** What a comment or a docstring starts with, in any of the grammars. */
const OPENER = /(?=\/[/*]|#|--|\(\*|\{-|=begin|"""|''')/g;
const READS_DOCSTRINGS = /\b__doc__\b|\bgetdoc\(|\bply\b/;
/**
 * A grammar allows a comment between any two tokens, even inside a string, so comments in
 * these nodes are not trusted.
 */
const TEXT_TYPE = /string|heredoc|regex|jsx_element/;
/** The parse runs on the request's thread, so a file that takes longer than this keeps its comments. */
const DEADLINE_MS = 3000;

/** Loads the parser for a text, and returns a function that finds its comments in order. */
export async function commentFinder(
  path: string,
  text: string,
  language: string,
): Promise<(() => Comment[]) | undefined> {
  const descriptor = descriptorOf(path, language);
  if (language === "c" || language === "cpp") return () => [...lex(text)].filter(isComment);
  if (language === "sql") return () => sqlComments(text);
  const script = language === "vue" || language === "svelte" ? scriptOf(text) : undefined;
  const grammar = script ? descriptorNamed(script.grammar) : descriptor;
  if (!grammar || !isGrammar(grammar)) return undefined;

  const { parser } = await loadParser(grammar.name);
  return () => {
    const source = script?.source ?? text;
    const masked = grammar.rules.mask?.(source) ?? source;
    const deadline = performance.now() + DEADLINE_MS;
    const tree = parser.parse(masked, null, { progressCallback: () => performance.now() >= deadline });
    // Otherwise the parser would resume this text when given the next one.
    if (!tree) parser.reset();
    try {
      // A mask may write a comment over code.
      const isReal = ({ start }: Span): boolean => text.startsWith(masked.slice(start, start + 2), start);
      return tree ? commentsIn(tree.rootNode, grammar, text).filter(isReal) : [];
    } finally {
      tree?.delete();
    }
  };
}

function isComment({ kind }: { kind: string }): boolean {
  return kind === "comment";
}

function sqlComments(text: string): Comment[] {
  // The rows of a dump are not SQL, and the tags of a template may hold anything.
  if (/\bFROM stdin\b|\{[{%#]/i.test(text)) return [];
  const tokens = new Tokens(text);
  const comments: Comment[] = [];
  for (let token = tokens.next(); token; token = tokens.next())
    // In PostgreSQL `#` is an operator, and comments nest.
    if (isComment(token) && text[token.start] !== "#") comments.push(token);
  const isNested = ({ start, end }: Span): boolean => /^\/\*.*\/\*/s.test(text.slice(start, end));
  return tokens.unclosed === undefined && !comments.some(isNested) ? comments : [];
}

/**
 * Descends only into nodes that contain a comment opener. Asking each comment for its
 * parent would take quadratic time.
 */
function commentsIn(root: Node, { language }: Grammar, text: string): Comment[] {
  const openers = Array.from(text.matchAll(OPENER), ({ index }) => ({ start: index, end: index }));
  const hasDocstrings = language === "python" && !READS_DOCSTRINGS.test(text);
  const comments: Comment[] = [];
  for (let pending = [root], node = pending.pop(); node; node = pending.pop()) {
    if (node.isError) continue;
    const { children, type } = node;
    // Around a syntax error, the parser may have lost track of what is inside quotes.
    const isTrusted = !TEXT_TYPE.test(type) && !(node.hasError && children.some(({ isError }) => isError));
    const docstrings = new Set(hasDocstrings ? children.filter((child) => isDocstring(child, text)) : []);
    const isBody = type === "block" && children.every((child) => docstrings.has(child) || child.isExtra);
    for (const child of children) {
      const span = spanOf(child);
      if (!lastSpanIn(openers, span)) continue;
      if (!docstrings.has(child) && !COMMENT_TYPES.has(child.type)) pending.push(child);
      else if (isTrusted)
        // Some grammars count the line's end as a part of its comment.
        comments.push({
          ...span,
          end: skipSpaceBefore(text, span.end),
          isBody: isBody && docstrings.has(child),
        });
    }
  }
  return sortSpans(comments);
}

/** A triple-quoted string that is a statement by itself. */
function isDocstring(statement: Node, text: string): boolean {
  return (
    /^[ru]?("""|''')/i.test(text.slice(statement.startIndex, statement.startIndex + 4)) &&
    statement.type === "expression_statement" &&
    statement.childCount === 1 &&
    statement.firstChild?.type === "string"
  );
}
