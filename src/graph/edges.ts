import type { CorpusFile, FileId } from "../core/files.js";
import { DEFINITION, EDGE, WIDTHS } from "./file-links.js";
import { canMention } from "./guesses.js";
import type { LinkSet } from "./link-set.js";
import { symbolWithMark } from "./marks.js";

/**
 * `symbol` is the target symbol, or -1 for the file itself and for all outgoing
 * edges. See `EDGE` for the flags.
 */
export type EdgeVisitor = (other: FileId, count: number, flags: number, symbol: number) => void;

/** This allows for a declaration and its definition. A name with more definitions makes no edge. */
const MAX_DEFINERS = 2;

/**
 * Reads the edges between files from their links. Guesses are resolved on reading, so a new
 * definition leaves none stale.
 */
export class Edges {
  constructor(
    readonly files: readonly CorpusFile[],
    readonly set: LinkSet,
  ) {}

  from(file: FileId, visit: EdgeVisitor): void {
    const { set } = this;
    const targets = set.list("targets", file);
    for (let at = 0; at < targets.length; at += WIDTHS.targets) {
      const total = targets[at + 2] as number;
      visit(set.fileOf(targets[at] as number), total >> EDGE.bits, total, -1);
    }
    const guesses = set.list("guesses", file);
    set.prefetch("definitions", guesses, WIDTHS.guesses);
    for (let at = 0; at < guesses.length; at += WIDTHS.guesses) {
      const total = guesses[at + 1] as number;
      for (const to of this.#fewDefiners(guesses[at] as number))
        if (this.#canMention(file, to)) visit(to, total >> EDGE.bits, total, -1);
    }
  }

  into(file: FileId, visit: EdgeVisitor): void {
    const { set } = this;
    this.linkedInto(file, visit);
    const definitions = set.list("definitions", file);
    set.prefetch("guesses", definitions, WIDTHS.definitions);
    let at = 0;
    let isPlaced: boolean | undefined;
    const visitGuess = (from: FileId, page: Int32Array, entry: number): boolean => {
      isPlaced ??= this.#fewDefiners(definitions[at] as number).length > 0;
      const total = page[entry] as number;
      if (isPlaced && this.#canMention(from, file))
        visit(from, total >> EDGE.bits, total, (definitions[at + 1] as number) >> DEFINITION.bits);
      return isPlaced;
    };
    for (; at < definitions.length; at += WIDTHS.definitions) {
      isPlaced = undefined;
      set.lookUp("guesses", definitions[at] as number, visitGuess);
    }
  }

  /** Like `into`, without the guesses by name. */
  linkedInto(file: FileId, visit: EdgeVisitor): void {
    const marks = this.set.list("marks", file);
    this.set.lookUp("targets", this.set.ids[file] as number, (from, page, at) => {
      const total = page[at + 1] as number;
      visit(from, total >> EDGE.bits, total, symbolWithMark(marks, page[at] as number));
    });
  }

  /** Returns the only file that defines a name, provided that some mention of the name is distinctive. */
  soleDefinerOf(hash: number): FileId | undefined {
    const definers = new Set<FileId>();
    this.set.lookUp("definitions", hash, (file) => definers.add(file).size < 2);
    let only: FileId | undefined;
    if (definers.size === 1) {
      this.set.lookUp("guesses", hash, () => {
        [only] = definers;
        return false;
      });
    }
    return only;
  }

  /** Returns the sorted files of a name's definitions, or none if there are too many. */
  #fewDefiners(hash: number): FileId[] {
    const files: FileId[] = [];
    this.set.lookUp("definitions", hash, (file) => files.push(file) <= MAX_DEFINERS);
    if (files.length > MAX_DEFINERS) return [];
    return files.length > 1 ? files.sort((a, b) => a - b) : files;
  }

  #canMention(user: FileId, definer: FileId): boolean {
    return canMention(this.files[user] as CorpusFile, this.files[definer] as CorpusFile);
  }
}
