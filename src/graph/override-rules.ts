import type { CodeSymbol } from "../core/outline.js";
import { partsOf, type SignatureParts } from "./signatures.js";
import { type Entity, lastName, symbolsOf, type Unit } from "./unit.js";

interface Member extends SignatureParts {
  isMethod: boolean;
  isOfInterface: boolean;
  /** The components of a Java record are methods too. */
  isOfRecord: boolean;
  name: string;
  language: string;
  owner: string;
}

const CONSTRUCTOR = /^(constructor|__init__|__new__|__construct)$/;
const TYPE_VARIABLE = /^([A-Z][A-Z\d_]*|T[A-Z]\w*)$/;

const isStatic = ({ before }: Member): boolean => /\bstatic\b/.test(before);
/** Scala's `private[shop]` and Swift's `private(set)` leave a member open to subtypes. */
const isPrivate = ({ before }: Member): boolean => /\bprivate\b(?![[(])/.test(before);
const isMarked = ({ before }: Member): boolean => /\boverride\b|@Override\b/.test(before);

/**
 * Each language's conditions for a member to override its namesake in a supertype. Most languages have none.
 */
const RULES: Record<string, (own: Member, base: Member) => boolean> = {
  java: (own, base) =>
    (own.isMethod || own.isOfRecord) &&
    base.isMethod &&
    !isPrivate(own) &&
    !isStatic(own) &&
    !isStatic(base) &&
    haveSameParameterTypes(own, base),
  csharp: (own, base) =>
    (isMarked(own) || base.isOfInterface) &&
    (explicitInterfaceOf(own) ?? base.owner) === base.owner &&
    haveSameParameterTypes(own, base),
  kotlin: (own, base) => isMarked(own) && haveSameArity(own, base),
  scala: haveSameArity,
  ruby: ({ name }) => name !== "initialize",
  swift: (own, base) => (isMarked(own) || base.isOfInterface) && labelsOf(own) === labelsOf(base),
  cpp: isVirtual,
  c: isVirtual,
  typescript: (own, base) => isStatic(own) === isStatic(base),
  // The functions of a module that is used or implemented are callbacks.
  elixir: (_own, base) => base.before.includes("callback"),
};

/**
 * In Go a method only shadows an embedded type's method, and implementations are
 * found when the graph is read.
 */
export function declaresOverrides({ file }: Unit): boolean {
  return file.language !== "go";
}

export function isConstructor({ name, parent = "" }: CodeSymbol): boolean {
  return CONSTRUCTOR.test(name) || name === lastName(parent);
}

/** Whether a symbol is of a kind that overrides or is overridden. */
export function isOverridable(symbol: CodeSymbol): boolean {
  const { kind, name, parent } = symbol;
  return (
    parent !== undefined &&
    (kind === "method" || kind === "property" || kind === "function") &&
    !CONSTRUCTOR.test(name) &&
    !name.startsWith("#")
  );
}

/** Returns the overloads of a member that override a namesake in a supertype. */
export function overriding(member: Entity, base: Entity): CodeSymbol[] {
  const rule = RULES[member.unit.file.language];
  const bases = symbolsOf(base)
    .filter(isOverridable)
    .map((symbol) => memberOf(symbol, base))
    .filter((each) => !isPrivate(each));
  // Two classes with the same name have constructors with the same name, which are not overrides.
  if (symbolsOf(member).some(isConstructor) && symbolsOf(base).some(isConstructor)) return [];
  return symbolsOf(member).filter(
    (symbol) => isOverridable(symbol) && bases.some((each) => rule?.(memberOf(symbol, member), each) ?? true),
  );
}

/** Whether a member is declared for subtypes to implement. */
export function isAbstract(member: Entity): boolean {
  return symbolsOf(member).some((symbol) => {
    const { before, after, isOfInterface } = memberOf(symbol, member);
    return (isOfInterface && !/\bdefault\b/.test(before)) || /\babstract/.test(before) || /= ?0$/.test(after);
  });
}

/** Whether a member is static, so that a call names the type whose version runs. */
export function isStaticMember(member: Entity): boolean {
  return symbolsOf(member).some((symbol) =>
    /\bstatic|@classmethod|\bclass func\b|\bself\.$/.test(partsOf(symbol).before),
  );
}

function memberOf(symbol: CodeSymbol, { unit }: Entity): Member {
  const container = unit.outline.symbols[symbol.container ?? -1];
  // A PHP trait is listed as an interface, but it holds code.
  const isOfInterface =
    container?.kind === "interface" &&
    !(unit.file.language === "php" && /\btrait /.test(container.signature));
  return {
    ...partsOf(symbol),
    name: symbol.name,
    language: unit.file.language,
    isOfRecord: /\brecord /.test(container?.signature ?? ""),
    isMethod: symbol.kind !== "property",
    isOfInterface,
    owner: lastName(symbol.parent ?? ""),
  };
}

function haveSameArity({ parameters: own }: Member, { parameters: base }: Member): boolean {
  return !own || !base || own.length === base.length;
}

/** A type variable of the base matches any type. */
function haveSameParameterTypes(own: Member, base: Member): boolean {
  if (!haveSameArity(own, base)) return false;
  // Kotlin and Scala spell Java's types in their own ways.
  if (own.language !== base.language) return true;
  const types = (own.parameters ?? []).map(erasedType);
  return (base.parameters ?? [])
    .map(erasedType)
    .every((type, at) => type === (types[at] ?? type) || TYPE_VARIABLE.test(type.replace("[]", "")));
}

/** Returns `List` for `final java.util.List<Item> items`, and `int[]` for `int... counts`. */
function erasedType(parameter: string): string {
  const plain = parameter
    .replace(/^\[.*?\] ?|@[\w.]+(\([^()]*\))?|<.*>|\(.*\)|\?/g, " ")
    .replace(/=.*/, "")
    .replace("...", "[] ");
  const type = plain.match(/[\p{L}\p{N}_$]+/gu)?.at(-2) ?? "";
  return plain.includes("[") ? `${type}[]` : type;
}

/** Returns `IStore` for C#'s `void IStore<T>.Save()`. */
function explicitInterfaceOf({ before }: Member): string | undefined {
  return before.endsWith(".")
    ? before
        .replace(/<[^ ]*(, [^ ]*)*>\.$/, "")
        .match(/\w+/g)
        ?.at(-1)
    : undefined;
}

/** Swift's argument labels are part of a function's name. */
function labelsOf({ parameters = [] }: Member): string {
  return parameters.map((each) => each.split(/[ :]/, 1)[0]).join();
}

function isVirtual(own: Member, base: Member): boolean {
  const isMarkedVirtual =
    /\bvirtual\b/.test(base.before) || /\b(override|final)\b/.test(`${own.after} ${base.after}`);
  return own.isMethod && isMarkedVirtual && haveSameArity(own, base);
}
