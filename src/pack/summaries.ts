import { groupBy } from "../core/collections.js";
import { type CodeSymbol, qualifiedName } from "../core/outline.js";

export interface SymbolSummary extends Omit<CodeSymbol, "container" | "docLine" | "async" | "generator"> {
  file: string;
  async: boolean;
  generator: boolean;
  /** The number of mentions of the symbol in the repository. */
  references: number;
  importanceScore: number;
}

export interface ClassSummary extends Omit<SymbolSummary, "extends"> {
  /** Several bases, where the language allows them, are joined by commas. */
  extends?: string;
  implements: string[];
  /** The signatures of the members that the map shows. */
  methods: string[];
  properties: string[];
}

export interface MemberSummary {
  name: string;
  signature: string;
  /** What a property holds or a method returns, where that is declared. */
  type?: string;
  optional: boolean;
  line: number;
}

export interface InterfaceSummary extends SymbolSummary {
  extends: string[];
  methods: MemberSummary[];
  properties: MemberSummary[];
}

export interface TypeSummary extends SymbolSummary {
  /** What an alias stands for, or an enum's members. */
  definition: string;
}

/**
 * Summarises one file's types. Members are matched by their owner's name, so Go
 * and Rust methods are included.
 */
export class TypeSummaries {
  readonly #members: Map<string, CodeSymbol[]>;
  readonly #blocks: Map<string, CodeSymbol[]>;

  /** `shown` is the subset of the file's `symbols` that the map covers. */
  constructor(symbols: readonly CodeSymbol[], shown: readonly CodeSymbol[]) {
    this.#members = groupBy(shown, ({ parent, kind }) => `${kind} ${parent}`);
    this.#blocks = groupBy(
      symbols.filter(({ kind }) => kind === "block"),
      qualifiedName,
    );
  }

  ofClass({ extends: bases, ...type }: SymbolSummary): ClassSummary {
    const traits = (this.#blocks.get(qualifiedName(type)) ?? []).flatMap((block) => block.implements ?? []);
    const signatures = (kind: string): string[] =>
      this.#membersOf(type, kind).map(({ signature }) => signature);
    return {
      ...type,
      ...(bases && { extends: bases.join(", ") }),
      implements: [...(type.implements ?? []), ...traits],
      methods: signatures("method"),
      properties: signatures("property"),
    };
  }

  ofInterface(type: SymbolSummary): InterfaceSummary {
    const members = (kind: string): MemberSummary[] => this.#membersOf(type, kind).map(describeMember);
    return {
      ...type,
      extends: type.extends ?? [],
      methods: members("method"),
      properties: members("property"),
    };
  }

  ofAlias(type: SymbolSummary): TypeSummary {
    const isEnum = type.kind === "enum";
    const members = [
      ...this.#membersOf(type, "property"),
      ...(isEnum ? [] : this.#membersOf(type, "method")),
    ];
    const value = isEnum ? "…" : aliasedBy(type);
    if (!value.includes("…") || members.length === 0) return { ...type, definition: value };
    const body = `{ ${members.map(({ signature }) => signature).join(isEnum ? ", " : "; ")} }`;
    return { ...type, definition: body };
  }

  #membersOf(type: Pick<CodeSymbol, "name" | "parent">, kind: string): CodeSymbol[] {
    return this.#members.get(`${kind} ${qualifiedName(type)}`) ?? [];
  }
}

function describeMember({ name, signature, type, line }: CodeSymbol): MemberSummary {
  const optional = /^[^:(]*\?\s?[:(<]|^[^:(]*\?$/.test(signature);
  return { name, signature, ...(type && { type }), optional, line };
}

/**
 * Returns what follows an alias's name and type parameters. The parameters may contain a `=` of their own.
 */
function aliasedBy({ name, signature }: SymbolSummary): string {
  const named = Array.from(signature.matchAll(/[\p{L}\p{N}_$]+/gu)).find(([word]) => word === name);
  const start = named ? named.index + name.length : 0;
  // C's `typedef` puts the name last, or in the middle.
  if (signature.startsWith("typedef "))
    return (signature.slice(8, start - name.length) + signature.slice(start)).trim();
  let end = start;
  for (
    let depth = 0;
    end < signature.length && (depth > 0 || (end === start && /[<[]/.test(signature.charAt(end))));
    end++
  ) {
    const character = signature.charAt(end);
    if (character === "<" || character === "[") depth++;
    else if (character === "]" || (character === ">" && signature[end - 1] !== "=")) depth--;
  }
  return signature.slice(end).replace(/^(: \w+)? ?=? ?/, "");
}
