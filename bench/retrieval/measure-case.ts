import { formatRange } from "../../src/core/ranges.js";
import { ablate } from "./ablation.js";
import { scoreBaseline } from "./baseline.js";
import { type Case, type SetCase, titleOf } from "./cases.js";
import type { Engine } from "./engine.js";
import { distinctFiles, editSiteRecall, type Place, rankOf, scoreRanking, wholeFile } from "./metrics.js";
import type { Measured } from "./outcome.js";
import { type Sample, sampleOf } from "./samples.js";

/** Which parts of the benchmark run. */
export interface Parts {
  baseline: boolean;
  pack: boolean;
  ablate: boolean;
  dump: boolean;
  titles: boolean;
  rerank: boolean;
  firstAnswer: boolean;
}

export interface Engines {
  ours: Engine;
  bm25?: Engine;
}

function standings(results: readonly Place[], labels: Case): Pick<Measured, "gold" | "top"> {
  const { targets } = labels;
  const ranked = targets ? results : distinctFiles(results).map(wholeFile);
  const wanted: NonNullable<Case["targets"]> = targets ?? labels.gold_files.map((path) => ({ path }));
  return {
    gold: wanted.map((target) => ({
      place: target.start ? `${target.path}:${target.start}-${target.end}` : target.path,
      rank: rankOf(ranked, target),
    })),
    top: ranked.slice(0, 5).map((place) => (targets ? `${place.path}:${formatRange(place)}` : place.path)),
  };
}

/** The working folder must be at the case's commit. */
export async function measureCase(
  { case: labels, set }: SetCase,
  { ours, bm25 }: Engines,
  parts: Parts,
): Promise<{ measured: Omit<Measured, "isWarm">; samples: Sample[] }> {
  const { id, repo, query, targets, gold_spans: spans = [] } = labels;
  const start = performance.now();
  const { results, warnings } = await ours.search(labels);
  const latencyMs = Math.round(performance.now() - start);

  const scores = scoreRanking(results, labels);
  const withPack = parts.pack && !targets && spans.length > 0;
  if (withPack) scores["Edit-site recall"] = editSiteRecall(await ours.pack(labels), spans);
  const baseline = bm25 && (await scoreBaseline(bm25, labels, withPack));
  const ablated = parts.ablate ? ablate(results, labels) : undefined;

  const title = titleOf(query);
  const samples = parts.dump ? [sampleOf({ case: labels, set }, results)] : [];
  if (parts.titles && title !== query.trim()) {
    const short = { ...labels, query: title };
    samples.push(sampleOf({ case: short, set: `${set}-titles` }, (await ours.search(short)).results));
  }
  const figures = { scores, baseline, ablated, latencyMs };
  return { measured: { set, id, repo, title, ...figures, ...standings(results, labels), warnings }, samples };
}
