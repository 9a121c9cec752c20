import { groupBy } from "../../core/collections.js";
import { idOf } from "../../core/ranges.js";
import type { RankedChunk } from "../../rank/chunk-scores.js";
import type { RankedFile } from "../../rank/ranker.js";
import type { PackFile } from "../plan/pack-file.js";
import type { Facet, FacetHit, PhaseContext } from "./phase.js";
import { hitOf, poolOf } from "./pool.js";
import { linesMatching, startingIn } from "./seed-links.js";
import { namesOf, type Topic } from "./topic.js";

interface Candidate {
  ranked: RankedFile;
  chunk: RankedChunk;
  lines: number[];
  value: number;
}

const HITS_PER_FACET = 3;
/** A file's second chunk has to be twice as good as another file's first. */
const CROWDING = 0.5;
/** The least value of a chunk, relative to the facet's best chunk. */
const LEAST_VALUE = 0.2;
/**
 * A chunk that is this close to the query in meaning, where the best code scores 1, needs none of its words.
 */
const ON_TOPIC = 0.75;
/** A file that scores this much below the best match keeps about a third of its weight. */
const SCORE_SCALE = 4;

/** Finds each facet's chunks that are related to the query. No chunk is returned twice. */
export class FacetFinder {
  readonly #taken = new Set<string>();

  constructor(
    private readonly context: PhaseContext,
    private readonly topic: Topic,
  ) {}

  /** Returns a facet's hits, best first. */
  async find(facet: Facet): Promise<FacetHit[]> {
    const { loader, run } = this.context.packContext;
    const candidates: Candidate[] = [];
    for (const ranked of await poolOf(facet, this.context)) {
      await run.pause();
      const packFile = await loader.open(ranked.file);
      candidates.push(...ranked.chunks.flatMap((chunk) => this.#judge(facet, ranked, chunk, packFile) ?? []));
    }
    const depth = facet.isShallow ? 1 : (this.context.depth ?? 1);
    const byValue = (a: Candidate, b: Candidate): number => b.value - a.value;
    const spread = [...groupBy(candidates.sort(byValue), ({ ranked }) => ranked).values()].flatMap((own) =>
      own
        .filter(({ value }) => value >= (own[0]?.value ?? 0) * LEAST_VALUE)
        .slice(0, facet.files ? Math.floor(depth) : HITS_PER_FACET)
        .map((each, at) => ({ ...each, value: each.value * CROWDING ** at, turn: facet.files ? at : 0 })),
    );
    // Files that a phase names are already ordered, and all of them are kept.
    const least = (candidates[0]?.value ?? 0) * LEAST_VALUE;
    const placeOf = ({ ranked }: Candidate): number =>
      facet.files?.findIndex(({ path }) => path === ranked.file.path) ?? 0;
    const best = spread
      .filter(({ value }) => facet.files || value >= least)
      .sort((a, b) => a.turn - b.turn || placeOf(a) - placeOf(b) || byValue(a, b))
      .slice(0, Math.round((facet.most ?? HITS_PER_FACET) * depth));
    return best.map(({ ranked, chunk, lines }, rank) => {
      this.#taken.add(idOf(ranked.file.path, chunk));
      return { ...hitOf(ranked, chunk, this.context), facet: facet.label, rank, lines };
    });
  }

  #judge(facet: Facet, ranked: RankedFile, chunk: RankedChunk, packFile: PackFile): Candidate | undefined {
    const { seedLinks, seeds, files, acceptsChunk } = this.context;
    const { path } = ranked.file;
    const isRefused = [facet.acceptsChunk, acceptsChunk].some((accepts) => accepts?.(path, chunk) === false);
    if (isRefused || this.#taken.has(idOf(path, chunk))) return undefined;
    const isSeed = seeds.some(
      (seed) => seed.ranked.file.path === path && seed.chunk.startLine === chunk.startLine,
    );
    const text = packFile.lines.slice(chunk);
    const { strength, usingLines } = seedLinks.to(ranked, chunk, text);
    const isGiven = isSeed || strength > 0 || facet.files !== undefined;
    if (!isGiven && !chunk.isMatch) return undefined;

    const symbols = startingIn(ranked.outline.symbols, chunk);
    const usesSeed = usingLines.length > 0;
    const fit = facet.fit?.({ path, type: chunk.type, text, symbols, isSeed, usesSeed }) ?? 1;
    if (fit === 0) return undefined;
    const share = this.topic.shareOf(path, text);
    // A schema consists only of names.
    const names = `${namesOf(path, symbols)} ${chunk.type === "schema" ? text : ""}`;
    const nearness = chunk.explain().find(({ name }) => name === "chunk-nearest")?.measure ?? 0;
    if (!isGiven && nearness < ON_TOPIC && !this.topic.covers(share, names)) return undefined;
    const relativeScore = Math.exp(Math.min(0, ranked.score - (files[0]?.score ?? 0)) / SCORE_SCALE);
    const link = isSeed || facet.files ? 1 + strength / 2 : strength;
    const value = fit * (2 * Math.max(share, nearness) + link + relativeScore * (0.5 + chunk.probability));
    const lines = facet.evidence ? linesMatching(facet.evidence, chunk, text) : usingLines;
    return { ranked, chunk, value, lines };
  }
}
