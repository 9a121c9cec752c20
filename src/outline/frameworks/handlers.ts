import type { Ref } from "../../core/endpoints.js";
import { qualifiedName } from "../../core/outline.js";
import { UNKNOWN } from "../../core/uses.js";
import type { Span } from "../spans.js";
import { type Call, type Expression, elementsOf, lastCallOf, literalOf, subjectOf } from "./call.js";
import type { FrameworkFile } from "./file.js";

/** PHP's `"Cart@add"`, `"Cart::add"`, and Slim's `"Cart:add"` and `Cart::class . ":add"`. */
const NAMED_METHOD = /\b([A-Z]\w{0,100})(?:@|::?|::class ?\. ?["']:)(\w+)["']$/;

/** A call that registers a handler, and the name to give the handler if it is anonymous. */
export interface Registration {
  file: FrameworkFile;
  call: Call;
  label: string;
}

/** Returns the code that a call registers: the symbol that it annotates, its block, or else this argument. */
export function handlerOf(at: Registration, argument: Expression | undefined): Ref[] {
  const { file, call } = at;
  if (file.isAnnotation(call)) return annotatedBy(at);
  return call.block ? [inlineUpTo(at, call.block)] : refsOf(at, argument, 0);
}

/** The term for `[Cart::class, "add"]` or `[$this, "add"]`. */
export function callableIn(file: FrameworkFile, list: Expression): number | undefined {
  const [owner, method, extra] = elementsOf(list);
  const [last, name] = [lastCallOf(owner), literalOf(method)];
  if (!last || !name || extra || !/^\w+$/.test(name)) return undefined;
  return memberOf(file, last.name === "class" ? last.receiver : last, name);
}

export function memberOf(file: FrameworkFile, owner: Call | undefined, name: string): number {
  return file.terms.member(file.termOf(owner) ?? UNKNOWN, name);
}

function annotatedBy({ file, call, label }: Registration): Ref[] {
  const found = file.annotated(call);
  if (found) return [qualifiedName(found.symbol)];
  const head = /^[ \t]*((?:async )?def \w+.*)/m.exec(file.text.slice(call.end, call.end + 1000));
  if (!head) return [];
  const { end } = file.source.indentedAfter(call.end + head.index);
  return [file.inline(label, { start: call.root.start - 1, end }, head[1]?.replace(/:$/, "") ?? "")];
}

function refsOf(at: Registration, value: Expression | undefined, depth: number): Ref[] {
  const { file } = at;
  if (!value || depth > 3) return [];
  if (value.kind === "function") return [inlineUpTo(at, value)];
  if (value.kind === "list") {
    const callable = callableIn(file, value);
    return callable === undefined ? refsOf(at, elementsOf(value).at(-1), depth + 1) : [callable];
  }
  const written = file.language === "php" ? file.source.slice(value) : "";
  const [, type, method] = NAMED_METHOD.exec(written) ?? [];
  if (type !== undefined) return [{ file: `${type}.php`, member: method }];
  const last = lastCallOf(value);
  if (!last) return [];
  const own = file.termOf(subjectOf(last));
  const itself = own === undefined ? [] : [own];
  if (last.name === "class") return [memberOf(file, last.receiver, "__invoke"), ...itself];
  if (!last.inside || subjectOf(last) !== last) return itself;
  // A call either wraps the handler or creates it.
  const wrapped = last.values.findLast(
    (each) => each.kind === "function" || isShared(file, lastCallOf(each)),
  );
  return [...refsOf(at, wrapped, depth + 1), ...itself];
}

function isShared(file: FrameworkFile, name: Call | undefined): boolean {
  return name !== undefined && (name.receiver !== undefined || !file.terms.localAt(name.name, name.start));
}

function inlineUpTo({ file, call, label }: Registration, body: Span): string {
  const start =
    file.lineAt(call.root) === file.lineAt(call) && !call.receiver?.inside ? call.root.start : call.start;
  const head = file.text.slice(start, body.start).trimEnd();
  const signature = call.block ? head : `${head} …)`;
  return file.inline(label, { start, end: Math.max(call.end, body.end) }, signature);
}
