import type { SignalWeight } from "../config/settings-schema.js";
import type { DocumentFeatures } from "../snapshot/features.js";

export interface SignalDefinition {
  /** The reason that is given for showing a file with a high value of this signal. */
  reason?: string;
  /** What `--explain` calls a signal that is no reason to show a file. */
  label?: string;
  /** Measures a shortlisted file, for a signal that does not depend on the query. Retrievers measure the others. */
  measure?(features: DocumentFeatures, path: string): number;
  /** Whether the value is divided by the best value among the source files, or among the file's chunks. */
  relative?: true;
  /** A weight set by hand, where no labelled case can determine it. All other weights are fitted. */
  weight?: SignalWeight;
  /** Whether the signal is independent of the query. Only such a signal can be fitted a negative weight. */
  isPrior?: true;
  /** Whether the signal is 0 unless the query's words find little. */
  isGated?: true;
  /** Whether the weight comes from a dedicated setting. */
  isSet?: true;
}

const WORDS = "matches the task's words";
const NAME = "its name is in the task";
const DEFINES = "defines a name in the task";
const ALIKE = "changed in commits like the task";
const CHURN = "how often it changes";
const NEAR_TARGET = "belongs with a named or open file";
const ASKED_FOR = "whether the task asks for tests or documents";

const KEYWORD = {
  "file-all": { relative: true, reason: WORDS },
  "file-prose": { relative: true, reason: WORDS },
  "file-joined": { relative: true, reason: WORDS },
  "best-chunk-all": { relative: true, reason: WORDS },
  "best-chunk-code": { relative: true, reason: WORDS },
  "best-logic-title": { reason: WORDS },
  "best-logic-prose": { reason: WORDS },
  "best-logic-code": { reason: WORDS },
  density: { relative: true, reason: WORDS },
  monopoly: { reason: WORDS },
  "doc-words": { reason: WORDS },
  "symbol-names": { relative: true, reason: "its symbols' names match" },
  path: { relative: true, reason: "its path matches" },
  "name-parts": { reason: NAME },
  "name-in-title": { reason: NAME },
  "name-in-text": { reason: NAME },
  "folder-in-text": { reason: "its path matches" },
  "defines-title": { reason: DEFINES },
  "defines-word": { reason: DEFINES },
  "defines-exactly": { reason: DEFINES },
  "defines-type": { reason: DEFINES },
  "defines-member": { reason: DEFINES },
  "defines-query": { weight: 2, reason: DEFINES },
  named: { reason: "the task names it" },
  "named-line": { reason: "the task names it" },
  "named-alone": { weight: 3, reason: "the task names it" },
  "in-trace": { reason: "is in the stack trace" },
  "trace-depth": { reason: "is in the stack trace" },
  "trace-alone": { weight: 5, reason: "is in the stack trace" },
  quoted: { reason: "holds text that the task quotes" },
  "quoted-exactly": { weight: 8, reason: "holds text that the task quotes" },
  "like-best": { reason: "is like the best matches" },
  "calls-best": { reason: "uses the best matches" },
  "like-test": { reason: "is like the matching tests" },
} as const satisfies Record<string, SignalDefinition>;

const MEANS = "is near the task in meaning";

const SEMANTIC = {
  meaning: { reason: MEANS },
  "meaning-file": { reason: MEANS },
  "meaning-name": { reason: MEANS },
  // The default embedder never produces this signal, so its weight cannot be fitted.
  "meaning-deep": { weight: [3.5, 1], reason: MEANS },
  "meaning-unworded": { isGated: true, reason: MEANS },
  "stray-words": { isGated: true, isPrior: true, label: "has only stray words of the task" },
  "stray-names": { isGated: true, isPrior: true, label: "has only stray words of the task" },
  // With a higher weight, the default reranker makes results worse.
  rerank: { weight: 1, reason: "the reranker judges it relevant" },
} as const satisfies Record<string, SignalDefinition>;

const HISTORY = {
  "commit-words": { relative: true, reason: ALIKE },
  "like-title": { relative: true, reason: ALIKE },
  "like-closest": { relative: true, reason: ALIKE },
  "like-recent": { relative: true, reason: ALIKE },
  cited: { reason: "changed in a commit that the task cites" },
  "cited-alone": { weight: 10, reason: "changed in a commit that the task cites" },
  churn: { isPrior: true, label: CHURN },
  "tested-churn": { isPrior: true, label: CHURN },
  "latest-churn": { isPrior: true, label: CHURN },
  "co-change": { reason: "changes together with the best matches" },
  "co-change-test": { reason: "changes together with the matching tests" },
  author: { weight: 10, reason: "the author whom the task names changed it" },
} as const satisfies Record<string, SignalDefinition>;

const GRAPH = {
  "used-by-best": { reason: "the best matches use it" },
  "beside-best": { reason: "lies beside the best matches" },
  "fan-out": { isPrior: true, label: "uses much other code" },
  related: { weight: 20, reason: "is linked to what the task asks about" },
} as const satisfies Record<string, SignalDefinition>;

const LOCAL = {
  open: { isSet: true, reason: "is open" },
  changed: { isSet: true, reason: "has just changed" },
  "asked-change": { weight: 8, reason: "has just changed" },
  recent: { isSet: true, label: "changed recently" },
  "current-folder": { weight: 1, label: "is in the current folder" },
  "target-folder": { isSet: true, label: NEAR_TARGET },
  "target-import": { isSet: true, label: NEAR_TARGET },
  "target-test": { isSet: true, label: NEAR_TARGET },
  "target-doc": { isSet: true, label: NEAR_TARGET },
} as const satisfies Record<string, SignalDefinition>;

const KIND = {
  branches: {
    isPrior: true,
    label: "has much logic",
    measure: ({ branchCount }) => Math.log1p(branchCount) / 5,
  },
  commented: { isPrior: true, label: "is well commented", measure: commentShare },
  test: { isPrior: true, label: "is a test" },
  doc: { isPrior: true, label: "is a document" },
  example: { isPrior: true, label: "is an example" },
  "not-code": { isPrior: true, label: "is not code" },
  // Few of the labelled reports have a template among their answers, and many tasks in applications do.
  template: { weight: -1, label: "is a template" },
  tooling: { isPrior: true, label: "is tooling" },
  declarations: { isPrior: true, label: "has only declarations" },
  // No labelled case asks for a test or a document. In a long report's title, those words are seldom a request.
  "wanted-test": { weight: [2, -3], label: ASKED_FOR },
  "wanted-doc": { weight: [2, -3], label: ASKED_FOR },
  // These make up for all the signals that only code can have.
  "asked-doc": { weight: 4, label: ASKED_FOR },
  "asked-config": { weight: 8, reason: "is configuration" },
  collapsed: { weight: -4, label: "is generated or vendored" },
} as const satisfies Record<string, SignalDefinition>;

/** The file signals, grouped by their source. docs/ranking.md says how each is measured. */
export const SIGNAL_GROUPS = {
  keyword: KEYWORD,
  semantic: SEMANTIC,
  history: HISTORY,
  graph: GRAPH,
  local: LOCAL,
  kind: KIND,
};
export const FILE_SIGNALS = { ...KEYWORD, ...SEMANTIC, ...HISTORY, ...GRAPH, ...LOCAL, ...KIND };

/** The signals that rank the chunks within a file. */
export const CHUNK_SIGNALS = {
  "chunk-all": { relative: true },
  "chunk-prose": { relative: true },
  "chunk-code": { relative: true },
  "chunk-joined": { relative: true },
  "chunk-near": {},
  "chunk-function-words": {},
  "chunk-rest": { weight: -3 },
  "chunk-defines": {},
  "chunk-defines-member": {},
  "chunk-defines-query": { weight: 5 },
  "chunk-symbol-words": {},
  "chunk-owner": {},
  "chunk-owner-words": {},
  "chunk-line": {},
  "chunk-frame": {},
  "chunk-quoted": {},
  "chunk-quoted-exactly": { weight: 8 },
  "chunk-pasted": {},
  "chunk-like-best": {},
  "chunk-called": {},
  "chunk-same": {},
  "chunk-meaning": {},
  "chunk-nearest": {},
  "chunk-rerank": { weight: 0.5 },
  "chunk-related": { weight: 20 },
  "chunk-cursor": { weight: 8 },
  "chunk-size": { isPrior: true },
  "chunk-branches": { isPrior: true },
  "chunk-header": { isPrior: true },
  "chunk-comment": { isPrior: true },
  "chunk-test": { isPrior: true },
} as const satisfies Record<string, SignalDefinition>;

/** These are all 0 when the embedder is off. */
export const NEEDS_VECTORS: readonly string[] = [
  ...Object.keys(SEMANTIC).filter((name) => name !== "rerank"),
  "chunk-meaning",
  "chunk-nearest",
];

export type FileSignal = keyof typeof FILE_SIGNALS;
export type ChunkSignal = keyof typeof CHUNK_SIGNALS;

export const SIGNALS: Readonly<Record<string, SignalDefinition>> = { ...FILE_SIGNALS, ...CHUNK_SIGNALS };

function commentShare({ columns: { chunkCommentCounts }, lineCount }: DocumentFeatures): number {
  let comments = 0;
  for (let at = 0; at < chunkCommentCounts.length; at++) comments += chunkCommentCounts[at] as number;
  return comments / lineCount;
}
