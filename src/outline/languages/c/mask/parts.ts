import type { Code } from "./code.js";
import { isSpecifier, plainest, plainness, type Unit } from "./units.js";

const ATTRIBUTE =
  /^__\w*(?:packed|align|layout|unused)|(?:^|_)(?:PACKED|ALIGN(?:ED)?\d*|ATTRIBUTE_UNUSED_?)$/;

/** The units that make the declaration. Any other name among them is a macro that annotates it. */
export interface Parts {
  type: Unit | undefined;
  name: Unit | undefined;
}

/**
 * Finds a declaration's type and name. `owner` is the enclosing class. `isTyped` marks a later declarator,
 * whose type comes from the first.
 */
export function partsOf(
  code: Code,
  units: readonly Unit[],
  owner: string | undefined,
  isTyped = false,
): Parts {
  const keyword = units.find(({ role }) => role === "type");
  const first = isTyped ? undefined : (keyword ?? units.find(({ role }) => role === "name"));
  const special = units.find(({ call, isSpecial, word }) => call && (isSpecial || word === owner));
  const later = units.filter((unit) => unit.from > (first?.from ?? -1) && !isAttribute(unit, keyword));
  const name = special ?? nameAmong(code, later, Boolean(keyword) || isTyped);
  if (keyword || isTyped || (special && !returnsValue(code, special))) return { type: keyword, name };
  const limit = units.find((unit) => unit === name || unit.role === "pointer")?.from ?? Infinity;
  const before = units.filter(({ role, from }) => role === "name" && from < limit);
  const bare = before.filter(({ call, word }) => !call || word.includes("typeof") || word === "decltype");
  return { type: plainest(bare) ?? before.at(-1), name };
}

/** Recognises an attribute as in `struct header {…} __packed;`, which declares no variable. */
function isAttribute({ word }: Unit, type: Unit | undefined): boolean {
  return type?.body !== undefined && ATTRIBUTE.test(word);
}

/** Of the special functions, only an operator that is not a conversion has a return type. */
function returnsValue(code: Code, { operator }: Unit): boolean {
  if (operator === undefined) return false;
  return !code.isWord(operator + 1) || /^(?:new|delete|co_await)$/.test(code.text(operator + 1));
}

/** Picks from the units after the type, or after the first that could be the type. */
function nameAmong(code: Code, units: readonly Unit[], isTypeCertain: boolean): Unit | undefined {
  const isCandidate = ({ role, word }: Unit): boolean => role === "name" && word !== "decltype";
  const group = units.find(({ role }) => role === "group");
  const calls = units.filter(
    (unit) => isCandidate(unit) && unit.call && unit.from < (group?.from ?? Infinity),
  );
  const pointer = units.findLast(({ role }) => role === "pointer");
  const array = units.find(({ role, word }) => role === "other" && word === "[");
  const isInPlace = ({ from }: Unit): boolean =>
    from > (pointer?.from ?? -1) && from < (array?.from ?? Infinity);
  const bare = units.filter((unit) => isCandidate(unit) && !unit.call && isInPlace(unit));
  const plain = bare.findLast(({ word }) => plainness(word) === 2);
  const isAfterType = isTypeCertain || pointer !== undefined;
  // In `int count GUARDED_BY()` the last word is not a function.
  const least = plain && isAfterType ? 1 : 0;
  return (
    calls.find(({ word }) => plainness(word) === 2) ??
    calls.find((unit) => plainness(unit.word) >= least && hasParameters(code, unit)) ??
    group ??
    plain ??
    (isAfterType && (code.isCpp || bare.every(({ word }) => plainness(word) === 0))
      ? undefined
      : bare.findLast(({ word }) => plainness(word) === 0)) ??
    bare[0] ??
    calls[0]
  );
}

/** Whether the content of a name's brackets can only be parameters. */
function hasParameters(code: Code, { call = 0, to }: Unit): boolean {
  if (to === call + 2 || isSpecifier(code, call + 1)) return true;
  return code.isWord(call + 1) && (code.isWord(call + 2) || code.isOneOf(call + 2, "*&<"));
}
