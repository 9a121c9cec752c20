import { type CodeSymbol, type Import, isTypeWithMembers } from "../core/outline.js";
import { BARE, type Role, unpackSites } from "../core/uses.js";
import { keyOf, type Mention, type Place, type ResolvedImport } from "./graph.js";
import { linkerOf } from "./languages/registry.js";
import { isEntity, isModule, type Meaning } from "./linker.js";
import type { Project } from "./project.js";
import { Resolver } from "./resolver.js";
import type { Entity, Unit } from "./unit.js";

/** A mention that only its name can place. */
export interface Loose {
  line: number;
  role: Role | "import";
  name: string;
  isMember: boolean;
  /** The name before its accessor, which may be its owner's. */
  qualifier: string | undefined;
}

export interface LinkedFile {
  unit: Unit;
  imports: ResolvedImport[];
  mentions: Mention[];
  loose: Loose[];
  /** The names that were looked up. */
  names: ReadonlySet<string>;
}

/** Resolves one file's imports and mentions. Call it inside `Project.settle`. */
export function linkFile(project: Project, path: string): LinkedFile {
  const unit = project.unit(path);
  const resolver = new Resolver(project, unit);
  const linked: LinkedFile = { unit, imports: [], mentions: [], loose: [], names: resolver.names };
  for (const from of unit.outline.imports) project.attempt(() => linkImport(resolver, linked, from));

  const { terms = [], sites = [] } = unit.outline.uses ?? {};
  const meanings: (Meaning | undefined)[] = [];
  // In order, so that each receiver is known before its members are asked for.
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
      // A single-file component is what it exports.
      for (const each of meaning.paths)
        linked.mentions.push({ line, kind: role, confidence: "resolved", target: { path: each } });
    } else if (meaning === undefined) {
      const [name = "", receiver = BARE] = terms[term] ?? [];
      linked.loose.push({ line, role, name, isMember: receiver !== BARE, qualifier: terms[receiver]?.[0] });
    }
  }
  linked.mentions = distinctMentions(linked.mentions);
  return linked;
}

function linkImport(resolver: Resolver, linked: LinkedFile, from: Import): void {
  const { unit } = linked;
  const { line } = from;
  const module = resolver.locate(unit, from);
  const own = pathsOf(module);
  const paths = new Set(from.names.length === 0 ? own : []);
  for (const { name } of from.names) {
    const meaning = resolver.imported(unit, { from, name });
    // `from shop import cart` is about the module `cart`, and a Java package has no file but its types'.
    const hasOwnFile =
      isModule(meaning) && meaning.paths.length > 0 ? linkerOf(unit.file).importsModules : own.length === 0;
    for (const path of hasOwnFile ? pathsOf(meaning) : own) paths.add(path);
    if (name === "*") continue;
    if (isEntity(meaning)) addMentions(linked, meaning, line, "import");
    else if (meaning === undefined)
      linked.loose.push({ line, role: "import", name, isMember: false, qualifier: undefined });
  }
  paths.delete(unit.path);
  const confidence = isModule(module) && module.isGuessed ? "guessed" : "resolved";
  linked.imports.push({ paths: [...paths], confidence, ...(module === undefined && { isBroken: true }) });
  // Of a package of many files, those whose symbols are used are the ones that matter.
  if (isModule(module) && module.paths.length > 1 && from.names.length > 0) return;
  for (const path of paths) linked.mentions.push({ line, kind: "import", confidence, target: { path } });
}

function pathsOf(meaning: Meaning | undefined): readonly string[] {
  if (isEntity(meaning)) return [meaning.unit.path];
  return isModule(meaning) ? meaning.paths : [];
}

function addMentions(
  { unit, mentions }: LinkedFile,
  entity: Entity,
  line: number,
  role: Loose["role"],
): void {
  const isGuessed = entity.unit !== unit && linkerOf(unit.file).isGuesswork;
  mentions.push(mentionOf(entity, line, role, isGuessed ? "guessed" : "resolved"));
  for (const variant of entity.variants ?? []) mentions.push(mentionOf(variant, line, role, "guessed"));
}

export function mentionOf(
  entity: Entity,
  line: number,
  role: Loose["role"],
  confidence: Mention["confidence"],
): Mention {
  const isType = (index: number): boolean => {
    const { kind } = entity.unit.outline.symbols[index] as CodeSymbol;
    return kind === "type" || isTypeWithMembers(kind);
  };
  const kind = role === "use" && entity.symbols.every(isType) ? "type" : role;
  return { line, kind, confidence, target: placeOf(entity) };
}

export function placeOf({ unit, symbols }: Entity): Place {
  return { path: unit.path, symbol: symbols[0] };
}

/** One for each line and target, in the order of the lines. */
export function distinctMentions(mentions: readonly Mention[]): Mention[] {
  const distinct: Mention[] = [];
  // Most lines have one, and then no key need be made.
  let [first, seen] = [0, new Set<string>()];
  for (const mention of mentions.toSorted((a, b) => a.line - b.line)) {
    const earlier = distinct[first];
    if (earlier?.line !== mention.line) {
      first = distinct.length;
      if (seen.size > 0) seen = new Set();
    } else {
      if (seen.size === 0) seen.add(keyOf(earlier.target));
      if (seen.size === seen.add(keyOf(mention.target)).size) continue;
    }
    distinct.push(mention);
  }
  return distinct;
}
