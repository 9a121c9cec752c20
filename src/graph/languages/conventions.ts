import { pascalCase } from "../../core/naming.js";
import { BARE } from "../../core/uses.js";
import { isEntity, type Linker, type Meaning, type Resolver } from "../linker.js";
import { type Entity, isType, lastName, type Unit } from "../unit.js";
import { BUILDERS, CONVENTIONS, type Convention } from "./convention-table.js";
import { firstSymbolOf, MAX_CHAIN, termAt } from "./namespaces.js";

/** Extends a linker to find the members that its language names by convention. */
export function withConventions(linker: Linker, language: string): Linker {
  const [conventions, builder] = [CONVENTIONS[language], BUILDERS[language]];
  if (!conventions) return linker;
  const term: Linker["term"] = (resolver, unit, index, usual) => {
    const built = builder && builderField(resolver, unit, index, builder);
    if (built) return built;
    const found = linker.term ? linker.term(resolver, unit, index, usual) : usual();
    const isForeignField =
      isEntity(found) && found.unit.file.language !== language && firstSymbolOf(found).kind === "property";
    if (typeof found === "object" && !isForeignField) return found;
    const [name, receiver] = termAt(unit, index);
    if (receiver === BARE && (linker.needsSelf || unit.aliases.has(name))) return found;
    for (const convention of conventions) {
      const member =
        isForeignField && !convention.hidesField ? undefined : memberBy(convention, resolver, unit, index);
      if (member) return member;
    }
    return found;
  };
  return { ...linker, term };
}

function memberBy(convention: Convention, resolver: Resolver, unit: Unit, index: number): Entity | undefined {
  const { used, kinds, isGenerated, after, through } = convention;
  const [name, receiver, owner = ""] = termAt(unit, index);
  const match = used.exec(name);
  if (!match || (after && !after.test(termAt(unit, receiver)[0]))) return undefined;
  resolver.names.add(owner);
  const subject = receiver === BARE ? unit.entities.get(owner) : subjectOf(resolver, unit, receiver, through);
  if (typeof subject !== "object") return undefined;
  const [first, ...variants] = convention
    .declared(match[1] ?? name)
    .map((each) => resolver.member(subject, each))
    .filter(isEntity)
    .filter(
      (member) => kinds.includes(firstSymbolOf(member).kind) && (isGenerated?.(member, resolver) ?? true),
    );
  return first && variants.length > 0 ? { ...first, variants } : first;
}

/** Resolves a term, skipping back over the calls that `through` allows. */
function subjectOf(
  resolver: Resolver,
  unit: Unit,
  start: number,
  through: RegExp | undefined,
): Meaning | undefined {
  for (let index = start, steps = 0; index >= 0 && steps < MAX_CHAIN; steps++) {
    const [name, receiver] = termAt(unit, index);
    const meaning = resolver.term(unit, index);
    const leadsOn = isEntity(meaning)
      ? lastName(meaning.name) === `scope${pascalCase(name)}`
      : through?.test(name);
    if (!through || !leadsOn) return meaning;
    index = receiver;
  }
  return undefined;
}

/** Finds the field that a builder's method sets, or the class that its `build` returns. */
function builderField(resolver: Resolver, unit: Unit, index: number, builder: RegExp): Entity | undefined {
  const [name, receiver] = termAt(unit, index);
  for (let at = receiver, steps = 0; at >= 0 && steps < MAX_CHAIN; steps++) {
    const [link, before] = termAt(unit, at);
    if (link === "build") break;
    // A hand-written builder is resolved like any other class.
    if (builder.test(link) && before >= 0 && !isEntity(resolver.term(unit, at))) {
      const type = resolver.term(unit, before);
      if (name === "build") return isEntity(type) && isType(type) ? type : undefined;
      const field = resolver.member(type, name);
      return isEntity(field) && firstSymbolOf(field).kind === "property" ? field : undefined;
    }
    at = before;
  }
  return undefined;
}
