import { BARE } from "../../core/uses.js";
import { isEntity, type Resolver } from "../linker.js";
import { type Entity, isType, lastName, type Unit } from "../unit.js";
import { MAX_CHAIN, termAt } from "./namespaces.js";

/** A function that is called as a member of a type that does not declare it. */
export interface Extension {
  entity: Entity;
  /** The simple names of the types that its overloads extend. */
  receivers: string[];
}

/** Members of the standard libraries' collections and strings, which a project's extensions often overload. */
const STANDARD_MEMBER =
  /^(?:(?:add|remove|get|insert)Range|(?:add|put|remove|contains)All|(?:last)?IndexOf|(?:starts|ends)With|contains(?:Key|Value)|try(?:Add|GetValue|Remove|Parse)|to(?:String|List|Array|Dictionary|Set|Map|Int|Long)|forEach|flatMap|copyTo|compareTo|(?:first|last|single)Or(?:Default|Null)|getValueOrDefault|(?:order|group|distinct|sort)By|is(?:Not)?Empty)(?:Async)?$/i;

/** Whether a library is unlikely to have a member of the same name. */
export function isUncommon(name: string): boolean {
  return /[a-z\d][A-Z]/.test(name) && !STANDARD_MEMBER.test(name);
}

/**
 * Chooses the extension for the receiver's type. If that type is unknown, a sole extension is chosen when
 * `isCertain` rules out a library's member.
 */
export function chooseExtension(
  resolver: Resolver,
  unit: Unit,
  receiver: number,
  extensions: readonly Extension[],
  isCertain: boolean,
): Entity | undefined {
  for (const type of typeNamesOf(resolver, unit, receiver)) {
    const fitting = extensions.filter(({ receivers }) => receivers.includes(type));
    if (fitting.length > 0) return fitting.length === 1 ? fitting[0]?.entity : undefined;
  }
  return extensions.length === 1 && isCertain ? extensions[0]?.entity : undefined;
}

/**
 * Lists the names of a term's type and its supertypes, nearest first, including the names of library types.
 */
function typeNamesOf(resolver: Resolver, start: Unit, term: number): string[] {
  const names: string[] = [];
  const queue: [Unit, number][] = term < 0 ? [] : [[start, term]];
  for (const [at, [unit, index]] of queue.entries()) {
    if (at === MAX_CHAIN) break;
    const meaning = resolver.term(unit, index);
    if (isEntity(meaning)) {
      if (isType(meaning)) names.push(lastName(meaning.name));
      for (const next of [...meaning.unit.typesOf(meaning), ...meaning.unit.supertypesOf(meaning)])
        queue.push([meaning.unit, next]);
    } else {
      const [name, receiver, owner = ""] = termAt(unit, index);
      if (receiver === BARE || name === "") names.push(name || lastName(owner));
    }
  }
  return names;
}
