import { getOrCreate } from "../core/collections.js";
import type { CorpusFile, FileId } from "../core/files.js";
import type { Run } from "../core/run.js";
import type { Edges } from "./edges.js";
import { DEFINITION, forEachSite, MENTION_KINDS, UNRESOLVED, WIDTHS } from "./file-links.js";
import { distinctMentions, type Mention, type Mentioners, type Place } from "./graph.js";
import { type Definition, likeliest, MAX_CANDIDATES } from "./guesses.js";
import type { LinkSet } from "./link-set.js";
import { symbolWithMark } from "./marks.js";
import { nameCheck, nameHash } from "./names.js";
import { lastName } from "./unit.js";

/** The targets that a reader of mentions asks for. */
interface Filter {
  hasFile(file: FileId): boolean;
  /** A `symbol` of -1 means the file itself. */
  hasSymbol(file: FileId, symbol: number): boolean;
  hasName(hash: number): boolean;
}

const EVERYTHING: Filter = { hasFile: () => true, hasSymbol: () => true, hasName: () => true };

/** Reads mentions with their lines. Results are cached, so create one per request. */
export class MentionReader {
  readonly #set: LinkSet;
  readonly #marks = new Map<FileId, Int32Array>();
  readonly #definitions = new Map<number, Definition[]>();

  constructor(private readonly edges: Edges) {
    this.#set = edges.set;
  }

  /** Returns the mentions that linking resolved, sorted by line. */
  linkedIn(file: FileId, filter = EVERYTHING): Mention[] {
    const targets = this.#set.list("targets", file);
    const places: (Place | undefined)[] = [];
    for (let at = 0; at < targets.length; at += WIDTHS.targets) {
      const to = this.#set.fileOf(targets[at] as number);
      const symbol = filter.hasFile(to) ? this.#symbolOf(to, targets[at + 1] as number) : undefined;
      places.push(
        symbol !== undefined && filter.hasSymbol(to, symbol) ? this.#placeOf(to, symbol) : undefined,
      );
    }
    const mentions: Mention[] = [];
    forEachSite(this.#set.list("mentions", file), (line, item, flags) => {
      const target = places[item];
      const kind = MENTION_KINDS[flags >> 1] as Mention["kind"];
      if (target) mentions.push({ line, kind, confidence: flags & 1 ? "resolved" : "guessed", target });
    });
    return mentions;
  }

  /** Like `linkedIn`, but adds guesses. `unplaced` counts the mentions that have too many candidates. */
  allIn(file: FileId, filter = EVERYTHING): { mentions: Mention[]; unplaced: number } {
    const mentions = this.linkedIn(file, filter);
    const candidates = this.#candidatesIn(file, filter);
    let unplaced = 0;
    if (candidates.size === 0) return { mentions, unplaced };
    forEachSite(this.#set.list("unresolvedSites", file), (line, item, flags) => {
      const found = candidates.get(item);
      if (found?.isVague) unplaced++;
      if (!found || found.isVague) return;
      const role = MENTION_KINDS[flags] as Mention["kind"];
      for (const { id, symbol, isType } of found.wanted) {
        const kind = role === "use" && isType ? "type" : role;
        mentions.push({ line, kind, confidence: "guessed", target: this.#placeOf(id, symbol) });
      }
    });
    return { mentions: distinctMentions(mentions), unplaced };
  }

  /** Finds the mentions of `symbols`, which are grouped by file. A symbol of -1 means the file itself. */
  async of(symbols: ReadonlyMap<FileId, ReadonlySet<number>>, run: Run): Promise<Mentioners> {
    const [names, users] = [new Set<number>(), new Set<FileId>()];
    for (const [file, wanted] of symbols) {
      await run.pause();
      this.edges.linkedInto(file, (user, _count, _flags, symbol) => wanted.has(symbol) && users.add(user));
      const definitions = this.#set.list("definitions", file);
      for (let at = 0; at < definitions.length; at += WIDTHS.definitions)
        if (wanted.has((definitions[at + 1] as number) >> DEFINITION.bits))
          names.add(definitions[at] as number);
    }
    for (const name of names) this.#set.lookUp("unresolved", name, (user) => users.add(user));
    const filter: Filter = {
      hasFile: (file) => symbols.has(file),
      hasSymbol: (file, symbol) => symbols.get(file)?.has(symbol) ?? false,
      hasName: (hash) => names.has(hash),
    };
    const found: Mentioners = { mentions: [], unplaced: 0 };
    for (const user of Int32Array.from(users).sort()) {
      await run.pause();
      const { mentions, unplaced } = this.allIn(user, filter);
      const { path } = this.#fileAt(user);
      for (const { line, kind, confidence, target } of mentions)
        found.mentions.push({ line, kind, confidence, target, path });
      found.unplaced += unplaced;
    }
    return found;
  }

  definitionsNamed(name: string): Place[] {
    return this.#definitionsOf(nameHash(name), nameCheck(lastName(name))).map(({ id, symbol }) =>
      this.#placeOf(id, symbol),
    );
  }

  /**
   * Maps each of the file's unresolved names to its likeliest definitions that
   * pass the filter, if it has any.
   */
  #candidatesIn(file: FileId, filter: Filter): Map<number, { wanted: Definition[]; isVague: boolean }> {
    const unresolved = this.#set.list("unresolved", file);
    const candidates = new Map<number, { wanted: Definition[]; isVague: boolean }>();
    let near: Set<FileId> | undefined;
    const isNear = (other: FileId): boolean => {
      near ??= this.#filesNear(file, unresolved);
      return near.has(other);
    };
    for (let at = 0; at < unresolved.length; at += WIDTHS.unresolved) {
      if (!filter.hasName(unresolved[at] as number)) continue;
      const namesakes = this.#definitionsOf(unresolved[at] as number, unresolved[at + 1] as number);
      const flags = unresolved[at + 3] as number;
      const name = {
        qualifier: unresolved[at + 2] as number,
        isMember: (flags & UNRESOLVED.member) !== 0,
        isDistinctive: (flags & UNRESOLVED.distinctive) !== 0,
      };
      const all = likeliest(name, this.#fileAt(file), namesakes, isNear);
      const wanted = all.filter(({ id, symbol }) => filter.hasSymbol(id, symbol));
      if (wanted.length > 0)
        candidates.set(at / WIDTHS.unresolved, { wanted, isVague: all.length > MAX_CANDIDATES });
    }
    return candidates;
  }

  /** The file itself, and the files that it depends on. */
  #filesNear(file: FileId, unresolved: Int32Array): Set<FileId> {
    const near = new Set([file]);
    const targets = this.#set.list("targets", file);
    for (let at = 0; at < targets.length; at += WIDTHS.targets)
      near.add(this.#set.fileOf(targets[at] as number));
    // The file of a guessed type counts as near too, so that its members are preferred.
    for (let at = 0; at < unresolved.length; at += WIDTHS.unresolved) {
      const isMember = (unresolved[at + 3] as number) & UNRESOLVED.member;
      if (!isMember) near.add(this.edges.soleDefinerOf(unresolved[at] as number) ?? file);
    }
    return near;
  }

  /** Returns the definitions sorted by file and symbol. */
  #definitionsOf(hash: number, check: number): Definition[] {
    // The key combines both hashes, without the bits that do not fit in a double.
    return getOrCreate(this.#definitions, hash * 2 ** 20 + (check >>> 12), () => {
      const definitions: Definition[] = [];
      this.#set.lookUp("definitions", hash, (id, page, at) => {
        if (page[at + 1] !== check) return;
        const packed = page[at] as number;
        definitions.push({
          id,
          file: this.#fileAt(id),
          symbol: packed >> DEFINITION.bits,
          owner: page[at + 2] as number,
          isOwned: (packed & DEFINITION.owned) !== 0,
          isType: (packed & DEFINITION.type) !== 0,
        });
      });
      return definitions.sort((a, b) => a.id - b.id || a.symbol - b.symbol);
    });
  }

  #symbolOf(file: FileId, mark: number): number {
    if (mark === 0) return -1;
    const marks =
      this.#marks.get(file) ?? getOrCreate(this.#marks, file, () => this.#set.list("marks", file));
    return symbolWithMark(marks, mark);
  }

  #placeOf(file: FileId, symbol: number): Place {
    const { path } = this.#fileAt(file);
    return symbol < 0 ? { path } : { path, symbol };
  }

  #fileAt(file: FileId): CorpusFile {
    return this.edges.files[file] as CorpusFile;
  }
}
