import type { CodeSymbol } from "../../core/outline.js";
import type { Mention, Place } from "../../graph/graph.js";
import { placeOf } from "../../graph/link-file.js";
import { isConstructor } from "../../graph/override-rules.js";
import type { Symbols } from "../../snapshot/symbols.js";
import { type CallNode, isRunnable } from "./call-nodes.js";

/** Frameworks run a job, a command or a plugin through a method with one of these names. */
const RUNS_OBJECT = /^(__)?(handle|run|perform|execute|call|invoke)(Async|__)?$/i;

/** Whether code can reach a member by naming only its type. */
export function isEntry(member: CodeSymbol): boolean {
  return isConstructor(member) || isRunner(member);
}

/** Returns a type's constructor, or the type itself if it has none. */
export function constructorOf(type: Place, symbols: Symbols): Place {
  return membersOf(type, symbols, isConstructor)[0] ?? type;
}

/** Returns the methods that may run an object whose type `from` names on a line with these mentions. */
export function runnersOf(
  type: Place,
  from: CallNode,
  onLine: readonly Mention[],
  symbols: Symbols,
): Place[] {
  // A parameter's type and a static call such as `Job.count()` do not pass an object to anything.
  if (!isRunnable(from) || from.symbol?.signature.includes(symbols.at(type)?.name ?? "")) return [];
  const isOnMember = onLine.some(({ target }) => {
    const member = target.path === type.path ? symbols.at(target) : undefined;
    return member !== undefined && member.container === type.symbol && !isConstructor(member);
  });
  return isOnMember ? [] : membersOf(type, symbols, isRunner);
}

function isRunner({ kind, name }: CodeSymbol): boolean {
  return kind === "method" && RUNS_OBJECT.test(name);
}

function membersOf(type: Place, symbols: Symbols, isWanted: (member: CodeSymbol) => boolean): Place[] {
  return Array.from(symbols.unit(type.path).entities.values(), placeOf).filter((place) => {
    const member = symbols.at(place) as CodeSymbol;
    return member.container === type.symbol && isWanted(member);
  });
}
