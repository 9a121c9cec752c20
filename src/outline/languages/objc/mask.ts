import type { Span } from "../../spans.js";
import { resolveBranches } from "../c/mask/branches.js";
import { maskDirectives } from "../c/mask/directives.js";
import type { Token } from "../c/mask/lexer.js";
import { MaskedText } from "../c/mask/masked-text.js";

const ENUM = /^(?:NS|CF)_(?:CLOSED_|ERROR_)?(?:ENUM|OPTIONS)$/;
/** Qualifiers, and the macros that by their names stand for attributes or linkage. */
const DECORATION =
  /^(?:_{0,2}(?:[nN]ullable|[nN]onnull|[nN]ull_unspecified)|__(?:kindof|unused|deprecated\w*|attribute(?:__)?|covariant|contravariant)|IB(?:Outlet\w*|Inspectable)|(?:NS|CF|API|UI|IB|OBJC)_[A-Z\d_]+|(?:[A-Z_]+_)?(?:EXPORT|EXTERN|INLINE|(?:UN)?AVAILABLE|DEPRECATED)(?:_[A-Z\d_]+)?|[A-Z_]+_(?:ATTRIBUTE|INITIALIZER|NONNULL_BEGIN|NONNULL_END))$/;
const MAX_ARGUMENT_TOKENS = 200;
const CLOSING_MACRO = /End$|_END$/;
/** Stands for a macro that opens a class, whose name only the macro knows. */
const UNNAMED_CLASS = "@implementation _";

/** Hides directives and Apple's macros, on which the grammar stumbles. */
export function mask(text: string): string {
  const masked = new MaskedText(text);
  const { tokens, directives } = resolveBranches(masked);
  let depth = 0;
  let openedBy: "keyword" | "macro" | undefined;
  for (const [index, token] of tokens.entries()) {
    if (token.kind === "sign") depth += Number("{(".includes(token.text)) - Number("})".includes(token.text));
    if (token.kind !== "word") continue;
    if (tokens[index - 1]?.text === "@") {
      if (/^(?:interface|implementation|protocol)$/.test(token.text)) openedBy = "keyword";
      else if (token.text === "end") openedBy = undefined;
    } else if (ENUM.test(token.text)) maskEnum(masked, tokens, index);
    else if (token.text === "RCT_EXPORT_METHOD") maskExportedMethod(masked, tokens, index);
    else if (DECORATION.test(token.text) && !isOperand(tokens, index)) {
      const hasArguments = /^(?:[A-Z]|__(?:attr|depr))/.test(token.text);
      const last = hasArguments ? closing(tokens, index) : index;
      const isStatement = depth === 0 && tokens[index - 1]?.text === ";" && tokens[last + 1]?.text === ";";
      const span = { start: token.start, end: (tokens[isStatement ? last + 1 : last] ?? token).end };
      // What stands by itself, as `NS_ASSUME_NONNULL_BEGIN` does, is no part of a signature.
      if (token.startsLine || hasArguments) masked.erase(span);
      else masked.blank(span);
    } else if (depth === 0 && token.startsLine) {
      const macro = maskLooseMacro(masked, tokens, index);
      if (!macro) continue;
      if (openedBy === "macro" && CLOSING_MACRO.test(token.text)) {
        masked.write(macro.start, "@end");
        openedBy = undefined;
      } else if (
        !openedBy &&
        macro.end - macro.start >= UNNAMED_CLASS.length &&
        precedesMethod(tokens, index)
      ) {
        masked.write(macro.start, UNNAMED_CLASS);
        openedBy = "macro";
      }
    }
  }
  maskDirectives(masked, directives, tokens.at(-1)?.end ?? 0, () => false);
  return masked.toString();
}

/** A value in an expression, or an item of a property's attributes. */
function isOperand(tokens: readonly Token[], index: number): boolean {
  const [before = "", after = ""] = [tokens[index - 1]?.text, tokens[index + 1]?.text];
  if (/^[(,]$/.test(before) && /^[),]$/.test(after)) return true;
  return (
    after === "=" ||
    (/^(?:[=?!]|[=!<>]=|&&|\|\||return)$/.test(before) && /^[A-Z]/.test(tokens[index]?.text ?? ""))
  );
}

/** `typedef NS_ENUM(NSInteger, Kind)` is shown as `enum Kind`. */
function maskEnum(masked: MaskedText, tokens: readonly Token[], index: number): void {
  const end = closing(tokens, index);
  const [macro, name, bracket] = [tokens[index], tokens[end - 1], tokens[end]];
  const first = tokens[index - 1]?.text === "typedef" ? tokens[index - 1] : macro;
  if (!first || !name || !bracket || end === index) return;
  const isNamed = tokens[end - 2]?.text === ",";
  masked.blank({ start: first.start, end: isNamed ? name.start : bracket.end });
  masked.blank(bracket);
  masked.write(first.start, "enum");
}

/** React Native's `RCT_EXPORT_METHOD(add:(int)n)` is shown as `- (void)add:(int)n`. */
function maskExportedMethod(masked: MaskedText, tokens: readonly Token[], index: number): void {
  const [macro, open, close] = [tokens[index], tokens[index + 1], tokens[closing(tokens, index)]];
  if (!macro || !open || !close || close === macro) return;
  for (const token of [macro, open, close]) masked.blank(token);
  masked.write(macro.start, "- (void)");
}

/** Between declarations, a call without a type can only be a macro's, and so can a name like `SpecEnd`. */
function maskLooseMacro(masked: MaskedText, tokens: readonly Token[], index: number): Span | undefined {
  const end = closing(tokens, index);
  const [before, macro, last, next] = [tokens[index - 1], tokens[index], tokens[end], tokens[end + 1]];
  if (
    !macro ||
    !last ||
    !/^[A-Z]/.test(macro.text) ||
    !/^(?:[;})]|end|[A-Z]\w*End)$/.test(before?.text ?? ";")
  )
    return undefined;
  if (end === index && next && !CLOSING_MACRO.test(macro.text)) return undefined;
  // The grammar has no empty declaration among methods.
  const span = { start: macro.start, end: (next?.text === ";" ? next : last).end };
  masked.blank(span);
  return span;
}

/** Whether a method follows a macro's call, perhaps after a block of instance variables. */
function precedesMethod(tokens: readonly Token[], macro: number): boolean {
  const next = closing(tokens, closing(tokens, macro), "{}") + 1;
  return /^[-+]$/.test(tokens[next]?.text ?? "") && tokens[next + 1]?.text === "(";
}

/** The bracket that closes the arguments after a word, or else the word itself. */
function closing(tokens: readonly Token[], word: number, [open, close]: string = "()"): number {
  if (tokens[word + 1]?.text !== open) return word;
  let depth = 0;
  for (let index = word + 1; index < word + MAX_ARGUMENT_TOKENS; index++) {
    const text = tokens[index]?.text;
    depth += Number(text === open) - Number(text === close);
    if (depth === 0) return index;
  }
  return word;
}
