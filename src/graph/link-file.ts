import type { Import } from "../core/outline.js";
import { BARE, type Role, unpackSites } from "../core/uses.js";
import { dependencyKey } from "./dependency-keys.js";
import { linkEndpoints } from "./endpoints/link.js";
import type { LinkedEndpoints } from "./endpoints/stored.js";
import { distinctMentions, type Mention, type Place, type ResolvedImport } from "./graph.js";
import { linkerOf } from "./languages/registry.js";
import { findOverrides } from "./link-overrides.js";
import { isEntity, isModule, type Meaning } from "./linker.js";
import type { Project } from "./project.js";
import { NameResolver } from "./resolver.js";
import { type Entity, isType, type Target, type Unit } from "./unit.js";

/** A mention that can be resolved only by guessing from its name. */
interface UnresolvedMention {
  line: number;
  role: Role | "import";
  name: string;
  isMember: boolean;
  /** The name before the accessor, which may be the member's owner. */
  qualifier: string | undefined;
}

export interface LinkedImport extends ResolvedImport {
  /** Whether `paths` are all the other files of a Go package, so that the first can represent them. */
  isPackage: boolean;
}

export interface LinkedFile {
  unit: Unit;
  imports: LinkedImport[];
  mentions: Mention[];
  unresolved: UnresolvedMention[];
  endpoints?: LinkedEndpoints;
  /** The names that were looked up. */
  names: ReadonlySet<string>;
}

/** Resolves one file's imports and mentions. Call it inside `Project.settle`. */
export function linkFile(project: Project, path: string): LinkedFile {
  const unit = project.unit(path);
  const resolver = new NameResolver(project, unit);
  const linked: LinkedFile = { unit, imports: [], mentions: [], unresolved: [], names: resolver.names };
  for (const from of unit.outline.imports) project.attempt(() => linkImport(resolver, linked, from));

  const { terms = [], sites = [] } = unit.outline.uses ?? {};
  const meanings: (Meaning | undefined)[] = [];
  // Terms are resolved in order, so that each receiver is known before its members.
  for (const index of terms.keys()) {
    project.attempt(() => {
      meanings[index] = resolver.term(unit, index);
    });
  }
  for (const { term, line, role } of unpackSites(sites)) {
    let meaning = meanings[term];
    if (isModule(meaning) && role !== "use") meaning = meaning.callee?.() ?? meaning;
    if (isEntity(meaning)) addMentions(linked, meaning, line, role);
    else if (isModule(meaning) && role === "call" && meaning.callee) {
      // A single-file component is its own export, so the call targets the file.
      for (const each of meaning.paths)
        linked.mentions.push({
          line,
          kind: role,
          confidence: meaning.isGuessed ? "guessed" : "resolved",
          target: { path: each },
        });
    } else if (meaning === undefined) {
      const [name = "", receiver = BARE] = terms[term] ?? [];
      linked.unresolved.push({
        line,
        role,
        name,
        isMember: receiver !== BARE,
        qualifier: terms[receiver]?.[0],
      });
    }
  }
  findOverrides(resolver, unit, (line, base) => addMentions(linked, base, line, "overrides"));
  const { endpoints, mentions } = linkEndpoints(resolver, unit);
  linked.endpoints = endpoints;
  // Only the first mention of a line and target is kept, so the more informative go first: a framework's
  // mention, and the second `B` in `A<T extends B> extends B`.
  linked.mentions = distinctMentions(mentions.concat(linked.mentions.filter(isHeritage), linked.mentions));
  return linked;
}

function linkImport(resolver: NameResolver, linked: LinkedFile, from: Import): void {
  const { unit } = linked;
  const { line } = from;
  const module = resolver.locate(unit, from);
  const own = pathsOf(module);
  const paths = new Set(from.names.length === 0 ? own : []);
  for (const { name } of from.names) {
    const meaning = resolver.imported(unit, { from, name });
    // `from shop import cart` refers to the module `cart`, and a Java package has no
    // files except those of its types.
    const hasOwnFile =
      isModule(meaning) && meaning.paths.length > 0 ? linkerOf(unit.file).importsModules : own.length === 0;
    for (const path of hasOwnFile ? pathsOf(meaning) : own) paths.add(path);
    if (name === "*") continue;
    if (isEntity(meaning)) addMentions(linked, meaning, line, "import");
    else if (meaning === undefined)
      linked.unresolved.push({ line, role: "import", name, isMember: false, qualifier: undefined });
  }
  paths.delete(unit.path);
  const confidence = isModule(module) && module.isGuessed ? "guessed" : "resolved";
  // For a package of many files, only the files whose symbols are used get mentions.
  const isBySymbols = isModule(module) && module.paths.length > 1 && from.names.length > 0;
  const isPackage = isBySymbols && module.isPackage === true;
  const [first] = paths;
  if (isPackage && first !== undefined) resolver.project.dependencyKeys.add(dependencyKey.file(first));
  linked.imports.push({ paths: [...paths], confidence, isBroken: module === undefined, isPackage });
  if (isBySymbols) return;
  for (const path of paths) linked.mentions.push({ line, kind: "import", confidence, target: { path } });
}

export function isHeritage({ kind }: Mention): boolean {
  return kind === "extends" || kind === "implements";
}

function pathsOf(meaning: Meaning | undefined): readonly string[] {
  if (isEntity(meaning)) return [meaning.unit.path];
  return isModule(meaning) ? meaning.paths : [];
}

function addMentions(
  { unit, mentions }: LinkedFile,
  entity: Entity,
  line: number,
  role: Mention["kind"],
): void {
  const isGuessed = entity.unit !== unit && linkerOf(unit.file).isGuesswork;
  mentions.push(mentionOf(entity, line, role, isGuessed ? "guessed" : "resolved"));
  for (const variant of entity.variants ?? []) mentions.push(mentionOf(variant, line, role, "guessed"));
}

function mentionOf(
  entity: Entity | Target,
  line: number,
  role: Mention["kind"],
  confidence: Mention["confidence"],
): Mention {
  const isLoaded = "unit" in entity;
  const kind = role === "use" && (isLoaded ? isType(entity) : entity.isType) ? "type" : role;
  return { line, kind, confidence, target: isLoaded ? placeOf(entity) : entity };
}

export function placeOf({ unit, symbols }: Entity): Place {
  return { path: unit.path, symbol: symbols[0] };
}
