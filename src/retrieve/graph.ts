import { groupBy, maxOf } from "../core/collections.js";
import { byCommand } from "../core/notice.js";
import { folderOf } from "../core/paths.js";
import type { Graph } from "../graph/graph.js";
import { type Findings, Tally } from "./findings.js";
import { answerRelation, confidenceOf } from "./graph/relations.js";
import { findGraphTies } from "./graph/ties.js";
import type { Retriever, Seed } from "./retriever.js";
import { eachFile } from "./retriever.js";

/** A file that the seeds depend on this strongly becomes a candidate, even with none of the query's words. */
const MIN_SHARE = 0.15;
/** When a file has more dependencies than this, each of them counts for less. */
const FEW_LINKS = 8;

/** Answers "what calls X" and "what does X use" from edges, and finds what the best files use. */
export const graph: Retriever = async (search) => {
  const { corpus, findings, query } = search;
  const edges = await corpus.graph();
  // In a long report, words such as "calls" describe the fault and are not a question.
  const answers =
    query.relation && query.length < 1 ? await answerRelation(query.relation, corpus, edges) : [];
  for (const { path, confidence } of answers) findings.find("related", path, confidence * (1 - query.length));
  if (query.relation?.isAll && answers.length === 0) {
    const { subject, direction } = query.relation;
    const lack = direction === "users" ? `nothing that uses ${subject}` : `nothing that ${subject} uses`;
    search.run.warn({
      code: "no_match",
      message: `The graph has ${lack}, so only the query's words were searched for.`,
      remedy: byCommand("`repobrief refs` checks a name."),
    });
  }
  // When no other retriever runs, the search starts from the files that define the query's names.
  for (const { text, isCode } of search.isAlone && answers.length === 0 ? query.names.values() : []) {
    const places = isCode ? await edges.definitionsNamed(text) : [];
    for (const { path } of places) findings.find("defines-title", path, Math.log1p(1 / places.length));
  }
  const byPath = groupBy(answers, ({ path }) => path);
  return {
    measureFiles: eachFile(({ id, file }) =>
      findings.measureAt("fan-out", id, Math.log1p(edges.dependencyCount(file.path)) / 3),
    ),
    measureChunks: eachFile((candidate) => {
      for (const { lines, confidence } of byPath.get(candidate.file.path) ?? [])
        if (lines) candidate.measure("chunk-related", lines, confidence);
    }),
    follow({ files }): undefined {
      measureUsed(findings, files, edges);
      measureBeside(findings, files);
    },
    findTies: (path, visit) => findGraphTies(edges, findings, path, visit),
  };
};

function measureUsed(findings: Findings, seeds: readonly Seed[], edges: Graph): void {
  const total = new Tally();
  for (const { file, probability } of seeds) {
    const links = edges.dependenciesOf(file.path);
    const strengths = links.map((link) => Math.log1p(link.weight) * confidenceOf(link));
    const scale = (maxOf(strengths) || 1) * Math.sqrt(Math.max(1, links.length / FEW_LINKS));
    for (const [at, { path }] of links.entries())
      total.add(path, (probability * (strengths[at] ?? 0)) / scale);
  }
  total.forEach((share, path) => {
    const id = findings.idOf(path) ?? -1;
    findings.measureAt("used-by-best", id, Math.sqrt(share));
    if (share >= MIN_SHARE) findings.nominateAt(id);
  });
}

function measureBeside(findings: Findings, seeds: readonly Seed[]): void {
  for (const [folder, inside] of groupBy(seeds, ({ file }) => folderOf(file.path)))
    for (const id of findings.inFolder(folder)) {
      let total = 0;
      for (const seed of inside) if (seed.id !== id) total += seed.probability;
      findings.measureAt("beside-best", id, Math.sqrt(total));
    }
}
