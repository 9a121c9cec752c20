import { getOrCreate } from "../core/collections.js";
import type { CodeSymbol } from "../core/outline.js";
import { isEntity } from "./linker.js";
import { declaresOverrides, isOverridable, overriding } from "./override-rules.js";
import { signatureKey } from "./public-interface.js";
import type { NameResolver } from "./resolver.js";
import { type Entity, isType, symbolsOf, type Unit } from "./unit.js";

/**
 * Finds what each member of a file overrides, which is the nearest matching member through each supertype.
 */
export function findOverrides(
  resolver: NameResolver,
  unit: Unit,
  visit: (line: number, base: Entity) => void,
): void {
  const { symbols, uses } = unit.outline;
  if (!uses?.supertypes.length || !declaresOverrides(unit)) return;
  const known = new Map<Entity, Entity[]>();
  const typesAt = (where: Unit, terms: readonly number[]): Entity[] =>
    terms.map((term) => resolver.term(where, term)).filter(isEntity);
  // An alias is followed to its target type.
  const supertypesOf = (type: Entity): Entity[] =>
    getOrCreate(known, type, () =>
      typesAt(type.unit, [...type.unit.supertypesOf(type), ...(isType(type) ? type.unit.typesOf(type) : [])]),
    );
  const directSupertypes = ({ container, parent = "" }: CodeSymbol): Entity[] => {
    const owner = unit.entities.get(parent);
    // In Rust only the members of a trait's own `impl` implement it.
    if (owner && unit.file.language !== "rust") return supertypesOf(owner);
    return symbols[container ?? -1]?.kind === "block"
      ? typesAt(unit, unit.supertypesAt(container ?? -1))
      : [];
  };

  for (const member of unit.entities.values()) {
    resolver.project.attempt(() => {
      for (const [at, symbol] of symbolsOf(member).entries()) {
        if (!isOverridable(symbol)) continue;
        const overload = { ...member, symbols: member.symbols.slice(at, at + 1) };
        // A set's iterator also visits the items that are added during the loop.
        const types = new Set(directSupertypes(symbol));
        if (types.size > 0) resolver.names.add(signatureKey(symbol.name));
        for (const type of types) {
          const base = type.unit.entities.get(`${type.name}.${symbol.name}`);
          if (base && base !== member && overriding(overload, base).length > 0) visit(symbol.line, base);
          else for (const each of supertypesOf(type)) types.add(each);
        }
      }
    });
  }
}
