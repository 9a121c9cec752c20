import { groupBy } from "../core/collections.js";
import type { CorpusFile } from "../core/files.js";
import { indexOfPath } from "../core/lists.js";
import type { Run } from "../core/run.js";
import type { Edges } from "./edges.js";
import { nameHash } from "./file-links.js";
import type { Mention, Mentioners, Place } from "./graph.js";
import { canMention, likeliest, MAX_CANDIDATES } from "./guesses.js";
import { distinctMentions, type LinkedFile, linkFile, mentionOf, placeOf } from "./link-file.js";
import type { Project } from "./project.js";
import { type Entity, lastName } from "./unit.js";

type Namesakes = ReadonlyMap<string, Entity[]>;

/** Finds mentions with their lines, by linking again the few files that the edges point to. */
export class MentionFinder {
  constructor(
    private readonly project: Project,
    private readonly edges: Edges,
    private readonly run: Run,
  ) {}

  async within(path: string): Promise<Mention[]> {
    const linked = await this.#link(path);
    return this.#withGuesses(linked, await this.entitiesNamed(linked.loose.map(({ name }) => name))).mentions;
  }

  async resolvedWithin(path: string): Promise<Mention[]> {
    return (await this.#link(path)).mentions.filter(({ confidence }) => confidence === "resolved");
  }

  async of(places: readonly Place[]): Promise<Mentioners> {
    const byPath = groupBy(places, ({ path }) => path);
    const wanted = new Map(
      Array.from(byPath, ([path, inside]) => [path, new Set(inside.map(({ symbol }) => symbol ?? -1))]),
    );
    const isWanted = ({ path, symbol = -1 }: Place): boolean => wanted.get(path)?.has(symbol) ?? false;
    const units = await this.project.settle(() => this.project.units([...byPath.keys()]));
    const names = units.flatMap(({ path, outline }) =>
      outline.symbols.filter((_, symbol) => isWanted({ path, symbol })).map(({ name }) => name),
    );
    const hashes = new Set(names.map(nameHash));
    const namesakes = await this.entitiesNamed(names);
    const { files } = this.edges;
    const fileAt = (index: number): CorpusFile => files[index] as CorpusFile;
    const users = new Set(
      this.edges
        .filesWith("loose", hashes)
        .filter((user) => units.some((unit) => canMention(fileAt(user), unit.file))),
    );
    this.edges.storedInto(
      units.flatMap(({ path }) => indexOfPath(files, path) ?? []),
      ({ from, to, symbol }) => isWanted({ path: fileAt(to).path, symbol }) && users.add(from),
    );

    const found: Mentioners = { mentions: [], unplaced: 0 };
    for (const file of [...users].sort((a, b) => a - b).map(fileAt)) {
      const { mentions, vague } = this.#withGuesses(await this.#link(file.path), namesakes);
      for (const mention of mentions)
        if (isWanted(mention.target)) found.mentions.push({ ...mention, path: file.path });
      found.unplaced += vague.filter((candidates) =>
        candidates.some((each) => isWanted(placeOf(each))),
      ).length;
    }
    return found;
  }

  /** By their last names. */
  async entitiesNamed(names: readonly string[]): Promise<Namesakes> {
    const wanted = new Set(names.map(lastName));
    const paths = this.edges
      .filesWith("defined", new Set(names.map(nameHash)))
      .map((file) => this.edges.linksOf(file).path);
    const units = await this.project.settle(() => this.project.units(paths));
    const entities = units.flatMap(({ entities }) =>
      [...entities.values()].filter(({ name }) => wanted.has(lastName(name))),
    );
    return groupBy(entities, ({ name }) => lastName(name));
  }

  async #link(path: string): Promise<LinkedFile> {
    await this.run.pause();
    return this.project.settle(() => linkFile(this.project, path));
  }

  /** `vague` has the candidates of each mention that has too many. */
  #withGuesses(
    { unit, mentions, loose }: LinkedFile,
    namesakes: Namesakes,
  ): { mentions: Mention[]; vague: Entity[][] } {
    const near = new Set([unit.path, ...mentions.map(({ target }) => target.path)]);
    // A type that only a guess can place brings its members near too.
    for (const each of loose) {
      const only = each.isMember ? undefined : this.edges.soleDefinerOf(nameHash(each.name));
      if (only) near.add(only.path);
    }
    const all = [...mentions];
    const vague: Entity[][] = [];
    for (const each of loose) {
      const candidates = likeliest(each, unit.file, namesakes.get(each.name) ?? [], (path) => near.has(path));
      if (candidates.length > MAX_CANDIDATES) vague.push(candidates);
      else for (const entity of candidates) all.push(mentionOf(entity, each.line, each.role, "guessed"));
    }
    return { mentions: distinctMentions(all), vague };
  }
}
