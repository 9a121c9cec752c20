import { groupBy } from "../../core/collections.js";
import { idOf } from "../../core/ranges.js";
import type { RankedChunk } from "../../rank/chunk-scores.js";
import type { RankedFile } from "../../rank/ranker.js";
import type { Sheet } from "../plan/sheet.js";
import type { Facet, FacetHit, Ground } from "./phase.js";
import { hitOf, poolOf } from "./pool.js";
import { linesMatching, startingIn } from "./ties.js";
import { namesOf, type Topic } from "./topic.js";

interface Candidate {
  ranked: RankedFile;
  chunk: RankedChunk;
  lines: number[];
  worth: number;
}

const HITS_A_FACET = 3;
/** A file's second chunk has to be twice as good as another file's first. */
const CROWDING = 0.5;
/** Against the facet's best. */
const LEAST_WORTH = 0.2;
/** A chunk that is this near the query in meaning, where the best code has 1, needs none of its words. */
const ON_TOPIC = 0.75;
/** A file this far below the best lead has lost about two thirds of its standing. */
const STANDING_SCALE = 4;

/** Finds the chunks of each facet that are related to the query. It gives no chunk twice. */
export class FacetFinder {
  readonly #taken = new Set<string>();

  constructor(
    private readonly ground: Ground,
    private readonly topic: Topic,
  ) {}

  /** Best first. */
  async find(facet: Facet): Promise<FacetHit[]> {
    const { sheets, run } = this.ground.surveyor;
    const candidates: Candidate[] = [];
    for (const ranked of await poolOf(facet, this.ground)) {
      await run.pause();
      const sheet = await sheets.open(ranked.file);
      candidates.push(...ranked.chunks.flatMap((chunk) => this.#judge(facet, ranked, chunk, sheet) ?? []));
    }
    const byWorth = (a: Candidate, b: Candidate): number => b.worth - a.worth;
    const spread = [...groupBy(candidates.sort(byWorth), ({ ranked }) => ranked).values()].flatMap((own) =>
      own
        .slice(0, facet.files ? 1 : HITS_A_FACET)
        .map((each, at) => ({ ...each, worth: each.worth * CROWDING ** at })),
    );
    // Files that a phase names have their order already, and all belong.
    const least = (candidates[0]?.worth ?? 0) * LEAST_WORTH;
    const placeOf = ({ ranked }: Candidate): number =>
      facet.files?.findIndex(({ path }) => path === ranked.file.path) ?? 0;
    const best = spread
      .filter(({ worth }) => facet.files || worth >= least)
      .sort((a, b) => placeOf(a) - placeOf(b) || byWorth(a, b))
      .slice(0, facet.most ?? HITS_A_FACET);
    return best.map(({ ranked, chunk, lines }, rank) => {
      this.#taken.add(idOf(ranked.file.path, chunk));
      return { ...hitOf(ranked, chunk, this.ground), facet: facet.label, rank, lines };
    });
  }

  #judge(facet: Facet, ranked: RankedFile, chunk: RankedChunk, sheet: Sheet): Candidate | undefined {
    const { ties, leads, acceptsChunk } = this.ground;
    const { path } = ranked.file;
    const isRefused = [facet.acceptsChunk, acceptsChunk].some((accepts) => accepts?.(path, chunk) === false);
    if (isRefused || this.#taken.has(idOf(path, chunk))) return undefined;
    const isLead = leads.some(
      (lead) => lead.ranked.file.path === path && lead.chunk.startLine === chunk.startLine,
    );
    const text = sheet.lines.slice(chunk);
    const { strength, usingLines } = ties.to(ranked, chunk, text);
    const isGiven = isLead || strength > 0 || facet.files !== undefined;
    if (!isGiven && !chunk.isMatch) return undefined;

    const symbols = startingIn(ranked.outline.symbols, chunk);
    const usesLead = usingLines.length > 0;
    const fit = facet.fit?.({ path, type: chunk.type, text, symbols, isLead, usesLead }) ?? 1;
    if (fit === 0) return undefined;
    const share = this.topic.shareOf(path, text);
    // A schema is nothing but names.
    const names = `${namesOf(path, symbols)} ${chunk.type === "schema" ? text : ""}`;
    const nearness = chunk.signals.find(({ name }) => name === "chunk-nearest")?.measure ?? 0;
    if (!isGiven && nearness < ON_TOPIC && !this.topic.covers(share, names)) return undefined;
    const standing = Math.exp(Math.min(0, ranked.score - (leads[0]?.score ?? 0)) / STANDING_SCALE);
    const link = isLead || facet.files ? 1 + strength / 2 : strength;
    const worth = fit * (2 * Math.max(share, nearness) + link + standing * (0.5 + chunk.chance));
    const lines = facet.telltale ? linesMatching(facet.telltale, chunk, text) : usingLines;
    return { ranked, chunk, worth, lines };
  }
}
