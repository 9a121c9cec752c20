import { guardRelated } from "../../builders/issue-text.js";
import { RETRIEVER_NAMES } from "../../config/names.js";
import { sum } from "../../core/collections.js";
import type { Skip } from "../../core/files.js";
import type { RelatedIssue } from "../../core/issue.js";
import type { Notice } from "../../core/notice.js";
import type { Run } from "../../core/run.js";
import type { Hop } from "../../pack/flow/hops.js";
import { flowQuestionOf } from "../../pack/flow/question.js";
import { plain } from "../../pack/formats/plain.js";
import { createPackContext, type PackContextRequest, startRanker } from "../../pack/pack-context.js";
import { explorePhase } from "../../pack/phases/explore.js";
import type { PhasePlan } from "../../pack/phases/phase.js";
import { guardPlan } from "../../pack/phases/plan-text.js";
import { PackFileLoader } from "../../pack/plan/pack-file.js";
import type { Omission } from "../../pack/plan/plan.js";
import { redactedCorpus } from "../../pack/redacted-corpus.js";
import { type Assessment, withoutSecrets } from "../../rank/confidence.js";
import { orderHits } from "../../rank/hits.js";
import { SHORTLIST } from "../../rank/ranker.js";
import { KeyWords } from "../../retrieve/query/key-words.js";
import { type SecretFinding, SecretGuard, type SecretMode } from "../../secrets/guard.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { encodingWarnings } from "../../text/encodings.js";
import type { Tokenizer } from "../../tokens/tokenizer.js";
import { chooseHits, EVERYTHING, type Limits } from "./choose.js";
import { chunkFilter, type Filters, filterFiles } from "./filters.js";
import { liftFacets } from "./lift.js";
import { filesWithName, LOOKUP_RETRIEVERS } from "./lookup.js";
import type { LabelledHit } from "./result.js";
import { describeCommit, describeHit, type SearchResult, type SimilarCommit } from "./result.js";
import { shownFiles } from "./shown-files.js";

export interface SearchRequest extends PackContextRequest, Limits {
  query: string;
  filters: Filters;
  tokenizer: Tokenizer;
  secrets: SecretMode;
  issues: readonly RelatedIssue[];
}

export interface Found extends Assessment {
  /** Best first. */
  results: SearchResult[];
  commits: SimilarCommit[];
  /** Related issues, from those that were synced or imported. */
  issues: RelatedIssue[];
  /** Set in a phase: the findings that are not chunks. */
  plan?: PhasePlan;
  /** For a question about a flow: its hops, in order. */
  flow?: Hop[];
  /** The total tokens of the results' content. */
  tokenCount: number;
  omitted: Omission[];
  skipped: Skip[];
  secrets: SecretFinding[];
}

/** The best chunks for a query, within a number of results and of tokens. */
export async function search(corpus: Corpus, request: SearchRequest, run: Run): Promise<Found> {
  const { tokenizer, filters, phase } = request;
  const guard = new SecretGuard(request.secrets);
  const fileLoader = new PackFileLoader(redactedCorpus(corpus, guard), {
    format: plain,
    tokenizer,
    lineNumbers: false,
  });
  const packContext = await createPackContext(corpus, request, fileLoader, run);
  const filtered = filterFiles(packContext.selection.scope, filters, run);
  const isPlain =
    !phase &&
    request.limit < EVERYTHING &&
    RETRIEVER_NAMES.every((name) => request.retrievers.includes(name));
  const withName = isPlain ? await filesWithName(corpus, filtered, request.query) : undefined;
  const [scope, retrievers] = withName ? [withName, LOOKUP_RETRIEVERS] : [filtered, request.retrievers];
  const acceptsChunk = chunkFilter(filters);
  const ranker = await startRanker(
    {
      ...packContext,
      retrievers,
      isLookup: withName !== undefined,
      selection: { ...packContext.selection, scope },
    },
    request.query,
    acceptsChunk,
  );
  const choice = { limit: SHORTLIST, acceptsChunk };
  const files = phase ? await ranker.best(choice) : [];
  const explored = phase && (await explorePhase(phase, { packContext, ranker, files, scope, acceptsChunk }));
  const question = phase || acceptsChunk ? undefined : flowQuestionOf(request.query);
  const flow =
    question &&
    (await (await import("./flow.js")).searchFlow(question, ranker, { ...packContext, scope, guard }));
  const hits = explored
    ? liftFacets(orderHits(files, ranker.query, acceptsChunk), explored.hits)
    : ranker.hits(choice, request.limit);

  const show = shownFiles(ranker, guard, { budget: request.budget, tokenizer, run });
  const countTokens = async ({ ranked, chunk }: LabelledHit): Promise<number> =>
    tokenizer.count((await show(ranked.file)).contentOf(chunk));
  const chosen = await chooseHits(flow ? flow.lead(hits) : hits, request, countTokens, run);
  if (chosen.hits.length + chosen.omitted.length === 0 && scope.length > 0) run.warn(noMatch(request));
  for (const warning of encodingWarnings(
    chosen.hits.map(({ hit }) => hit.ranked.file),
    corpus,
  ))
    run.warn(warning);
  const words = KeyWords.of(ranker.query);
  const names = new Set(ranker.query.text.match(/[\p{L}\p{N}_$]+/gu));
  const results: SearchResult[] = [];
  for (const { hit, tokens } of chosen.hits) {
    const labelled = phase ? { facet: "match", ...hit } : hit;
    results.push(
      await describeHit({ hit: labelled, tokens }, await show(hit.ranked.file), { guard, words, names }),
    );
  }
  return {
    results,
    ...withoutSecrets(ranker.assessment, guard.clean(request.query)),
    commits: ranker.commits.map((commit) => describeCommit(commit, guard)),
    issues: request.issues.map((issue) => guardRelated(issue, guard)),
    ...(explored && { plan: guardPlan(explored.plan, guard) }),
    ...(flow && { flow: flow.hops }),
    tokenCount: sum(results, ({ tokens }) => tokens),
    omitted: chosen.omitted,
    skipped: [...(await corpus.skipped())],
    secrets: guard.report(run),
  };
}

function noMatch({ filters, retrievers }: SearchRequest): Notice {
  const { chunkTypes, fileTypes, directories } = filters;
  const subject = chunkTypes.length > 0 ? `No chunk of type ${chunkTypes.join(" or ")}` : "Nothing";
  const steps = [
    "Try the names that the code would use",
    ...(chunkTypes.length + fileTypes.length + directories.length > 0 ? ["fewer filters"] : []),
    ...(retrievers.includes("keyword") ? [] : ["the keyword retriever"]),
  ];
  const message = `${subject} matches the query. ${steps.join(", or ")}.`;
  return { code: "no_match", message, ...(steps.length > 1 && { remedy: { action: "clear_filters" } }) };
}
