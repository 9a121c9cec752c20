import { sum } from "../../core/collections.js";
import { seenFrom } from "../../core/current-folder.js";
import type { CorpusFile } from "../../core/files.js";
import { unindexed, type Warning } from "../../core/notice.js";
import { byPath } from "../../core/paths.js";
import { fileImportance } from "../../rank/importance.js";
import { loadScorer, type Scorer } from "../../rank/scorer.js";
import type { PackContext } from "../pack-context.js";
import type { PackFile } from "../plan/pack-file.js";
import { hasParser } from "../plan/signatures.js";
import { type Area, findAreas, isSource } from "./areas.js";

/**
 * The files to choose signatures from. They suffice for any budget up to the budget that they were found for.
 */
export interface SignatureCandidates {
  scorer: Scorer;
  areas: Area[];
  /** The candidate files. Tests, examples and documents have no area. */
  candidates: { packFile: PackFile; area: Area | undefined }[];
}

export function partialWarning([first]: readonly CorpusFile[]): Warning {
  const outcome = "so signatures were chosen without knowing what uses them";
  return first?.repo
    ? `This is too much to link from the team index, ${outcome}.`
    : unindexed(
        "index_incomplete",
        `Only part of the repository is indexed, ${outcome}. \`repobrief index\` completes it.`,
      );
}

const LEAST_CANDIDATES = 250;
const TOKENS_PER_CANDIDATE = 25;
/** The weight of all non-source files, relative to the total weight of the areas. */
const SIDE_WEIGHT = 0.02;

/**
 * Finds the candidates. However many files there are, it reads no more outlines than the budget could use.
 */
export async function findSignatureCandidates(
  context: PackContext,
  files: readonly CorpusFile[],
  { tokens, maxParseBytes }: { tokens: number; maxParseBytes: number },
): Promise<SignatureCandidates> {
  const { packages, boost, loader, collapser } = context;
  // Paths are judged from the current folder, so an example or a test suite has
  // source when viewed from inside.
  const sources = new Set(files.filter((file) => isSource(seenFrom(context.corpus, file))));
  const areas = await findAreas([...sources], packages);
  const total = sum(areas, ({ weight }) => weight);
  const groups = [
    ...areas.map((area) => ({ area, weight: area.weight / total, files: area.files })),
    { area: undefined, weight: SIDE_WEIGHT, files: files.filter((file) => !sources.has(file)) },
  ].map((group) => ({
    ...group,
    files: group.files.filter(hasParser).map((file) => {
      const isEntry = group.area?.owner?.entries[0] === file.path;
      return {
        file,
        prior: fileImportance(file) * (isEntry ? 100 : 1) * (1 + boost.pointsFor(file.path) / 20),
      };
    }),
  }));

  // A file's value is its group's weight divided by its rank in the group, which allocates
  // places in proportion to weight.
  const pick = async (boost: (path: string) => number): Promise<Map<CorpusFile, Area | undefined>> => {
    const ranked = groups.flatMap(({ area, weight, files }) =>
      files
        .map(({ file, prior }) => ({ file, prior: prior * boost(file.path) }))
        .sort((a, b) => b.prior - a.prior || byPath(a.file, b.file))
        .map(({ file }, rank) => ({
          file,
          area,
          value: weight / (rank + 1) + Number(rank === 0 && area?.isPackage === true),
        })),
    );
    const best = ranked
      .sort((a, b) => b.value - a.value)
      .slice(0, Math.max(LEAST_CANDIDATES, tokens / TOKENS_PER_CANDIDATE));
    const kept = new Set(await collapser.inspect(best.map(({ file }) => file)));
    return new Map(best.filter(({ file }) => kept.has(file)).map(({ file, area }) => [file, area]));
  };

  let picked = await pick(() => 1);
  const scorer = await loadScorer(context, [...picked.keys()], maxParseBytes);
  const { graph } = scorer;
  if (graph.isComplete) {
    picked = await pick(
      (path) => Math.sqrt(graph.centralityOf(path)) * (scorer.publicInterface.namesIn(path) ? 3 : 1),
    );
    await scorer.cover([...picked.keys()]);
  }
  const loaded = await loader.withOutlines([...picked.keys()]);
  return {
    scorer,
    areas,
    candidates: loaded.map((packFile) => ({ packFile, area: picked.get(packFile.file) })),
  };
}
