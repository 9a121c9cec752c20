import { BARE, BASE, SELF, type Term, UNKNOWN } from "../core/uses.js";
import type { Mention, Place } from "../graph/graph.js";
import { isStaticMember } from "../graph/override-rules.js";
import { type Entity, isType, lastName, type Unit } from "../graph/unit.js";
import { type HierarchySources, implementationsOf, type Relative, typesIn } from "./hierarchy.js";
import { type TypeGraph, weaker } from "./type-graph.js";

/** A mention, with the path of the file that contains it. */
type Site = Mention & { path: string };

/** The most variables and functions through which a value's type is followed. */
const MAX_STEPS = 6;

/** The implementations and overrides that can run in place of what a mention names. */
export async function dispatchTargetsOf(site: Site, sources: HierarchySources): Promise<Relative[]> {
  const targets: Relative[] = [];
  for (const { place, confidence } of await implementationsOf(site.target, sources, "members"))
    if (await canRun(site, place, sources))
      targets.push({ place, confidence: weaker(site.confidence, confidence) });
  return targets;
}

/**
 * Whether a mention of a base member can run one of its implementations. A call of `super` cannot, and neither can
 * a call on another subtype that merely inherits the member.
 */
export async function canRun(site: Site, implementation: Place, sources: HierarchySources): Promise<boolean> {
  if (!isDispatched(site)) return false;
  const { symbols } = sources;
  const types = typesIn(sources);
  await symbols.load([site.path, site.target.path]);
  const unit = symbols.unit(site.path);
  const [base, member] = [types.entityAt(site.target), types.entityAt(implementation)];
  // A Go type that embeds an interface forwards its calls to any implementation.
  if (!base || !member || unit.file.language === "go") return true;
  const [supertype, owner] = [await types.ownerOf(base), await types.ownerOf(member)];
  const name = lastName(base.name);
  const onLine = types.termsOn(unit, site.line);
  const terms = onLine.filter((term) => term[0] === name);
  if (!supertype || !owner || terms.length === 0) return true;

  // A static member is called by its type's name, and so is the base's version in Python and C++.
  const mayNameType =
    isStaticMember(base) ||
    (/^(python|cpp|c)$/.test(unit.file.language) &&
      symbols.at(symbols.around(site.path, site.line))?.name === name);
  for (const [, receiver, scope = ""] of terms) {
    const held: Term = unit.outline.uses?.terms[receiver] ?? ["", receiver === BARE ? SELF : UNKNOWN, scope];
    const [word, of, within = ""] = held;
    if (of === BASE && word === "") continue;
    // A variable has the same term as its type, but the term occurs at the variable's declaration.
    const named = mayNameType && onLine.includes(held) ? await types.meaningOf(unit, receiver) : undefined;
    if (named && isType(named)) continue;
    const isOnSelf = of === SELF && word === "";
    const type = isOnSelf ? unit.entities.get(within) : await typeOf(types, unit, receiver, MAX_STEPS);
    if (!type || !(await types.ancestorsOf(type)).has(supertype) || (await canBe(types, type, owner)))
      return true;
  }
  return false;
}

function isDispatched({ kind }: Mention): boolean {
  return kind !== "overrides" && kind !== "import" && kind !== "type";
}

/** Whether one object can have both types. */
async function canBe(types: TypeGraph, declared: Entity, owner: Entity): Promise<boolean> {
  for (const each of [owner, ...(await types.descendantsOf(owner)).keys()])
    if (each === declared || (await types.ancestorsOf(each)).has(declared)) return true;
  return false;
}

/** Infers the type of a term's value from the mentions that the linker resolved. */
async function typeOf(
  types: TypeGraph,
  unit: Unit,
  term: number,
  steps: number,
): Promise<Entity | undefined> {
  const meaning = await types.meaningOf(unit, term);
  if (!meaning || isType(meaning)) return meaning;
  const [held] = meaning.unit.typesOf(meaning);
  return held === undefined || steps === 0 ? undefined : typeOf(types, meaning.unit, held, steps - 1);
}
