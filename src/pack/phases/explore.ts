import type { PhaseName } from "../../config/names.js";
import { groupBy, required } from "../../core/collections.js";
import { roleOf } from "../../core/file-role.js";
import { type Hit, orderHits } from "../../rank/hits.js";
import type { RankedCandidate, RankedFile } from "../../rank/ranked-file.js";
import type { PackContext } from "../pack-context.js";
import { design } from "./design.js";
import { isSourceOrExample } from "./facets.js";
import { FacetFinder } from "./finder.js";
import { implement } from "./implement.js";
import type { FacetHit, Phase, PhaseNeeds, PhasePlan, SearchOutcome } from "./phase.js";
import { SeedLinks } from "./seed-links.js";
import { specify } from "./specify.js";
import { tasks } from "./tasks.js";
import { Topic } from "./topic.js";

const PHASES: Record<PhaseName, Phase> = { specify, design, tasks, implement };

/** A file that scores this much below the best code is unlikely to be part of the task. */
const SEED_GAP = 3;
const LIKELY_FILES = 20;
const MAX_SEED_FILES = 6;
const SEEDS_PER_FILE = 2;

/** Finds the kinds of context that a phase needs, around the code that the change is likeliest to edit. */
export async function explorePhase(
  phase: PhaseName,
  searched: SearchOutcome,
): Promise<{ hits: FacetHit[]; plan: PhasePlan } & Pick<PhaseNeeds, "codeShare" | "outlined">> {
  const { packContext, ranker, acceptsChunk } = searched;
  const likely = await withOutlines(
    await ranker.likelyEdited({ limit: LIKELY_FILES, acceptsChunk }),
    packContext,
  );
  const seeds = seedsAmong(orderHits(likely, ranker.query, acceptsChunk));
  if (seeds.length === 0) return { hits: [], plan: { phase } };
  const graph = await packContext.corpus.graph();
  const seedFiles = [...new Set(seeds.map(({ ranked }) => ranked.file))];
  const isAboutExamples = seedFiles.some(({ path }) => isExample(path));
  const isEligible = (path: string): boolean => isAboutExamples || !isExample(path);
  const context = {
    ...searched,
    graph,
    likely,
    seeds,
    seedFiles,
    isEligible,
    seedLinks: await SeedLinks.of(seeds, graph),
  };
  const { facets, facts, ...forPack } = await PHASES[phase](context);
  const finder = new FacetFinder(context, await Topic.of(context));
  const hits: FacetHit[] = [];
  for (const facet of facets) hits.push(...(await finder.find(facet)));
  return { hits, plan: { phase, ...facts }, ...forPack };
}

async function withOutlines(
  ranking: readonly RankedCandidate[],
  { corpus }: PackContext,
): Promise<RankedFile[]> {
  const outlines = await corpus.outlines(ranking.map(({ file }) => file));
  return ranking.map((ranked, at) => ({ ...ranked, outline: required(outlines[at], "an outline") }));
}

function isExample(path: string): boolean {
  return roleOf(path) === "example";
}

/**
 * Chooses the seeds, preferring code to tests and documents, and the project's own code to examples
 * that match only slightly better.
 */
function seedsAmong(hits: readonly Hit[]): Hit[] {
  const all = hits.filter(({ ranked }) => isSourceOrExample(ranked.file));
  const own = all.filter(({ ranked }) => !isExample(ranked.file.path));
  const code = own[0] && own[0].score >= (all[0]?.score ?? 0) - SEED_GAP ? own : all;
  const pool = code.length > 0 ? code : hits;
  const least = (pool[0]?.score ?? 0) - SEED_GAP;
  return [...groupBy(pool, ({ ranked }) => ranked.file.path).values()]
    .filter(([first]) => first && first.score >= least)
    .slice(0, MAX_SEED_FILES)
    .flatMap((chunks) => chunks.slice(0, SEEDS_PER_FILE));
}
