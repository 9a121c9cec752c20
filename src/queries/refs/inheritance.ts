import { getOrCreate } from "../../core/collections.js";
import type { CodeSymbol } from "../../core/outline.js";
import { keyOf, type Mention, type Mentioners, type Place } from "../../graph/graph.js";
import { placeOf } from "../../graph/link-file.js";
import { isAbstract, isOverridable } from "../../graph/override-rules.js";
import type { Entity } from "../../graph/unit.js";
import { canRun, dispatchTargetsOf } from "../../snapshot/dispatch.js";
import {
  basesOf,
  type HierarchySources,
  implementationsOf,
  type Relative,
  typesIn,
} from "../../snapshot/hierarchy.js";
import { weaker } from "../../snapshot/type-graph.js";

/**
 * `through` is the base member that the code names. `within` is set if the line alone
 * does not identify the symbol.
 */
type Found = Mention & { path: string; through?: Place; within?: Place };

interface AllFound {
  mentions: Found[];
  unplaced: number;
}

/** Adds the implementations that each use of a base member can dispatch to. */
export async function withImplementations(direct: Mentioners, sources: HierarchySources): Promise<AllFound> {
  const mentions: Found[] = [...direct.mentions];
  for (const mention of direct.mentions) {
    for (const { place, confidence } of await dispatchTargetsOf(mention, sources))
      mentions.push({ ...mention, target: place, confidence, through: mention.target });
  }
  return { mentions, unplaced: direct.unplaced };
}

/**
 * Adds the mentions of the places' base members and, with `listsSubtypes`, their implementers and overrides.
 */
export async function withHierarchy(
  direct: Mentioners,
  groups: readonly (readonly Place[])[],
  listsSubtypes: boolean,
  sources: HierarchySources,
): Promise<AllFound> {
  const mentions: Found[] = direct.mentions.filter(({ kind }) => kind !== "overrides");
  const siteOf = ({ path, line, target }: Found): string => `${line} ${path}\0${keyOf(target)}`;
  const known = new Map(mentions.map((each) => [siteOf(each), each]));
  const inherited = await mentionsOfBases(groups, sources);
  for (const each of inherited.mentions) {
    // A guess by name may have found the same line.
    const first = getOrCreate(known, siteOf(each), () => each);
    if (first === each) mentions.push(each);
    else if (first.confidence === "guessed") Object.assign(first, each);
  }
  for (const group of listsSubtypes ? groups : [])
    for (const each of await subtypesOf(group, sources)) mentions.push(each);
  return { mentions, unplaced: direct.unplaced + inherited.unplaced };
}

export function isAbstractAt(place: Place, sources: HierarchySources): boolean {
  const entity = typesIn(sources).entityAt(place);
  return entity !== undefined && isAbstract(entity);
}

/**
 * Finds the mentions of the members' bases. A base in the member's own group is skipped, as its
 * mentions are found directly.
 */
async function mentionsOfBases(
  groups: readonly (readonly Place[])[],
  sources: HierarchySources,
): Promise<AllFound> {
  const bases = new Map<string, { place: Place; members: (Relative & { group: number })[] }>();
  for (const [group, places] of groups.entries()) {
    const own = new Set(places.map(keyOf));
    for (const member of places) {
      for (const { place, confidence } of await basesOf(member, sources, "members")) {
        if (own.has(keyOf(place))) continue;
        const { members } = getOrCreate(bases, keyOf(place), () => ({ place, members: [] }));
        members.push({ place: member, confidence, group });
      }
    }
  }
  const direct = await sources.graph.mentionsOf(Array.from(bases.values(), ({ place }) => place));
  await sources.symbols.load(direct.mentions.map(({ path }) => path));
  const mentions: Found[] = [];
  for (const mention of direct.mentions) {
    const served = new Set<number>();
    for (const { place, confidence, group } of bases.get(keyOf(mention.target))?.members ?? []) {
      if (served.has(group) || !(await canRun(mention, place, sources))) continue;
      served.add(group);
      const weakest = weaker(confidence, mention.confidence);
      mentions.push({ ...mention, target: place, through: mention.target, confidence: weakest });
    }
  }
  return { mentions, unplaced: direct.unplaced };
}

/**
 * Finds the subtypes and overrides that no `extends` or `implements` mention reports. If a type is in the
 * group, its members' overrides are not listed separately.
 */
async function subtypesOf(group: readonly Place[], sources: HierarchySources): Promise<Found[]> {
  const [{ symbols }, types] = [sources, typesIn(sources)];
  const names = new Set(group.map((place) => symbols.nameOf(place)));
  const found: Found[] = [];
  for (const target of group) {
    const base = symbols.at(target);
    if (!base || (isOverridable(base) && names.has(base.parent))) continue;
    const subtypes = await implementationsOf(target, sources);
    const hasChildren = subtypes.length > 0 && !isOverridable(base);
    const children = hasChildren ? await types.childrenOf(types.entityAt(target) as Entity) : [];
    const declared = new Set(Array.from(children, ([child]) => keyOf(placeOf(child))));
    for (const { place, confidence } of subtypes.filter((subtype) => !declared.has(keyOf(subtype.place)))) {
      const { line, kind: subtypeKind } = symbols.at(place) as CodeSymbol;
      const isImplemented = base.kind === "interface" && subtypeKind !== "interface";
      const kind = isOverridable(base) ? "overrides" : isImplemented ? "implements" : "extends";
      found.push({ path: place.path, line, kind, confidence, target, within: place });
    }
  }
  return found;
}
