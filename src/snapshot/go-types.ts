import { getOrCreate } from "../core/collections.js";
import type { CodeSymbol } from "../core/outline.js";
import { folderOf } from "../core/paths.js";
import type { Confidence, Graph } from "../graph/graph.js";
import { listAt, partsOf } from "../graph/signatures.js";
import { type Entity, isType, symbolsOf, type Unit } from "../graph/unit.js";
import type { TypeGraph } from "./type-graph.js";

const SYNONYMS = new Map([
  ["byte", "uint8"],
  ["rune", "int32"],
  ["any", "interface{}"],
]);
const KEYWORD = /^(chan|func|interface|map|struct)$/;
const PREDECLARED = /^(bool|complex\d+|error|float\d+|u?int\d*|string|uintptr)$/;
const NAME = /([\p{L}_][\p{L}\p{N}_]*(?:\.[\p{L}\p{N}_]+)?)/u;
/** Stands for a type parameter, or for a signature that was truncated. */
const ANY_TYPE = "?";
const MAX_ALIASES = 8;

/** Compares the signatures of Go methods, whose types each file spells in its own way. */
export class GoTypes {
  readonly #signatures = new Map<Entity, Promise<string[]>>();

  constructor(
    private readonly graph: Graph,
    private readonly types: TypeGraph,
  ) {}

  /** Returns how certain it is that the signatures match, or undefined if they differ. */
  async compare(method: Entity, wanted: Entity): Promise<Confidence | undefined> {
    const [own, other] = [await this.#signatureOf(method), await this.#signatureOf(wanted)];
    if (own[0] === ANY_TYPE || other[0] === ANY_TYPE) return "guessed";
    if (own.length !== other.length) return undefined;
    if (own.every((type, at) => type === other[at])) return "resolved";
    return own.every((type, at) => mayBeSame(type, other[at] ?? "")) ? "guessed" : undefined;
  }

  /** Lists the normalised types of the parameters and of the results. Each list starts with `(`. */
  #signatureOf(method: Entity): Promise<string[]> {
    return getOrCreate(this.#signatures, method, async () => {
      const { parameters, after } = partsOf(symbolsOf(method)[0] as CodeSymbol);
      if (!parameters || after.endsWith("…")) return [ANY_TYPE];
      const results = after.startsWith("(") ? (listAt(after)?.items ?? []) : [after].filter(Boolean);
      const normalised: string[] = [];
      for (const list of [parameters, results]) {
        normalised.push("(");
        for (const type of typesIn(list)) normalised.push(await this.#spell(type, method.unit, 0));
      }
      return normalised;
    });
  }

  /** Normalises a type: each name gets its package's folder or import path, and aliases are expanded. */
  async #spell(type: string, unit: Unit, depth: number): Promise<string> {
    const pieces = withoutParameterNames(type).split(NAME);
    for (let at = 1; at < pieces.length; at += 2)
      pieces[at] = await this.#spellName(pieces[at] as string, unit, depth);
    return pieces.join("").replaceAll(" ", "");
  }

  async #spellName(written: string, unit: Unit, depth: number): Promise<string> {
    if (KEYWORD.test(written) || PREDECLARED.test(written)) return written;
    const synonym = SYNONYMS.get(written);
    if (synonym) return synonym;
    const [name = "", qualifier] = written.split(".").reverse();
    const from = qualifier === undefined ? undefined : unit.aliases.get(qualifier)?.[0]?.from;
    const inPackage =
      qualifier === undefined
        ? unit.path
        : from && this.graph.importsOf(unit.path)[unit.outline.imports.indexOf(from)]?.paths[0];
    if (inPackage === undefined) return `${from?.source ?? qualifier}.${name}`;
    const folder = folderOf(inPackage);
    const namesakes = await this.types.named(name, (path) => folderOf(path) === folder);
    const declared = namesakes.find((each) => each.name === name && isType(each));
    if (!declared) return ANY_TYPE;
    const { after } = partsOf(symbolsOf(declared)[0] as CodeSymbol);
    return after.startsWith("=") && depth < MAX_ALIASES
      ? this.#spell(after.slice(1).trim(), declared.unit, depth + 1)
      : `${folder}/${name}`;
  }
}

/** Two types may be the same if they agree up to the first type parameter in either. */
function mayBeSame(a: string, b: string): boolean {
  const end = Math.min(
    ...[a, b].map((type) => (type.includes(ANY_TYPE) ? type.indexOf(ANY_TYPE) : Infinity)),
  );
  return a.slice(0, end) === b.slice(0, end);
}

/** Lists the types of parameters: `a, b int, c string` gives `int, int, string`. In Go, all or none are named. */
function typesIn(items: readonly string[]): string[] {
  const typeOf = (item: string): string | undefined => {
    const [name = ""] = item.split(" ", 1);
    const isName = name !== item && /^[\p{L}\p{N}_]+$/u.test(name) && !KEYWORD.test(name);
    return isName ? item.slice(name.length + 1) : undefined;
  };
  if (!items.some(typeOf)) return [...items];
  let shared = "";
  return items
    .toReversed()
    .map((item) => {
      shared = typeOf(item) ?? shared;
      return shared;
    })
    .reverse();
}

/** Removes the parameter names from the function types within a type. */
function withoutParameterNames(type: string): string {
  const start = type.indexOf("(");
  const list = start < 0 ? undefined : listAt(type.slice(start));
  if (!list) return type;
  const inner = typesIn(list.items).map(withoutParameterNames).join();
  // One result means the same with and without parentheses.
  const isBare = list.items.length === 1 && !type.slice(0, start).endsWith("func");
  return type.slice(0, start) + (isBare ? ` ${inner}` : `(${inner})`) + withoutParameterNames(list.after);
}
