import { getOrCreate } from "../core/collections.js";
import { encodeEndpoints, type LinkedEndpoints } from "./endpoints/stored.js";
import {
  addToEdge,
  DEFINITION,
  IMPORT,
  type Lists,
  MENTION_KINDS,
  SiteList,
  UNRESOLVED,
  WIDTHS,
} from "./file-links.js";
import { isDistinctive } from "./guesses.js";
import type { LinkedFile, LinkedImport } from "./link-file.js";
import { type Declarations, markOfSymbol, marksOf } from "./marks.js";
import { hashOf, nameCheck, nameHash } from "./names.js";
import { isType, lastName, outerName, type Unit } from "./unit.js";

/** Tells the encoder how to refer to other files. */
export interface Targets {
  idOf(path: string): number;
  declarationsOf(path: string): Declarations;
  /** Whether every file gets links. Only then can a Go package's files be recovered from one of them. */
  isWholeGraph: boolean;
}

/** Further mentions of a guessed name add no weight. */
const MAX_GUESS_COUNT = 255;

/** Encodes a linked file as the lists that `file-links.ts` describes. */
export function encodeLinks(linked: LinkedFile & { endpoints?: LinkedEndpoints }, targets: Targets): Lists {
  // Requesting the declarations makes a partial graph store the marks of each file that a match can lead to.
  for (const { path, mark } of linked.endpoints?.handlers ?? []) if (mark !== 0) targets.declarationsOf(path);
  return {
    imports: linked.imports.flatMap((each) => encodeImport(each, targets)),
    ...encodeMentions(linked, targets),
    ...encodeUnresolved(linked),
    ...(linked.endpoints && encodeEndpoints(linked.endpoints)),
    marks: marksOf(linked.unit).marks,
    definitions: encodeDefinitions(linked.unit),
    lookups: [...new Set(Array.from(linked.names, nameHash))],
  };
}

function encodeImport(
  { paths, confidence, isBroken, isPackage }: LinkedImport,
  { idOf, isWholeGraph }: Targets,
): number[] {
  const isShort = isPackage && isWholeGraph;
  const listed = isShort ? paths.slice(0, 1) : paths;
  const flags =
    (confidence === "guessed" ? IMPORT.guessed : 0) |
    (isBroken ? IMPORT.broken : 0) |
    (isShort ? IMPORT.package : 0);
  return [(listed.length << IMPORT.bits) | flags, ...listed.map(idOf)];
}

function encodeMentions({ mentions }: LinkedFile, { idOf, declarationsOf }: Targets): Lists {
  const [targets, sites] = [[] as number[], new SiteList()];
  const files = new Map<string, { id: number; items: Map<number | undefined, number> }>();
  for (const { line, kind, confidence, target } of mentions) {
    const { path, symbol } = target;
    const { id, items } = getOrCreate(files, path, () => ({ id: idOf(path), items: new Map() }));
    const item = getOrCreate(items, symbol, () => {
      const mark = symbol === undefined ? 0 : markOfSymbol(declarationsOf(path), symbol);
      return targets.push(id, mark, 0) / WIDTHS.targets - 1;
    });
    const isResolved = confidence === "resolved";
    const at = item * WIDTHS.targets + 2;
    targets[at] = addToEdge(targets[at] as number, MENTION_KINDS.indexOf(kind), isResolved);
    sites.add(line, item, (MENTION_KINDS.indexOf(kind) << 1) | Number(isResolved));
  }
  return { targets, mentions: sites.values };
}

function encodeUnresolved({ unit, unresolved: mentions }: LinkedFile): Lists {
  const [unresolved, sites] = [[] as number[], new SiteList()];
  const [items, guesses] = [new Map<string, number>(), new Map<number, number>()];
  for (const mention of mentions.toSorted((a, b) => a.line - b.line)) {
    const { line, role, name, isMember, qualifier } = mention;
    const item = getOrCreate(items, `${name} ${isMember} ${hashOf(qualifier)}`, () => {
      const flags =
        (isMember ? UNRESOLVED.member : 0) | (isDistinctive(mention, unit.file) ? UNRESOLVED.distinctive : 0);
      return (
        unresolved.push(nameHash(name), nameCheck(name), hashOf(qualifier), flags) / WIDTHS.unresolved - 1
      );
    });
    sites.add(line, item, MENTION_KINDS.indexOf(role));
    const at = item * WIDTHS.unresolved;
    const hash = unresolved[at] as number;
    if ((unresolved[at + 3] as number) & UNRESOLVED.distinctive)
      guesses.set(
        hash,
        addToEdge(guesses.get(hash) ?? 0, MENTION_KINDS.indexOf(role), false, MAX_GUESS_COUNT),
      );
  }
  return { unresolved, unresolvedSites: sites.values, guesses: [...guesses].flat() };
}

function encodeDefinitions({ entities }: Unit): number[] {
  const definitions: number[] = [];
  for (const entity of entities.values()) {
    // Inline handlers are skipped: no code can name them, and `GET /feed.json` is not a member named `json`.
    if (entity.name.includes(" ") && !entity.name.includes("`")) continue;
    const [name, owner] = [lastName(entity.name), outerName(entity.name)];
    const flags = (owner === "" ? 0 : DEFINITION.owned) | (isType(entity) ? DEFINITION.type : 0);
    const symbol = ((entity.symbols[0] as number) << DEFINITION.bits) | flags;
    definitions.push(nameHash(name), symbol, nameCheck(name), nameHash(owner));
  }
  return definitions;
}
