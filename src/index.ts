import type { Request } from "./service/requests.js";

export type { PathVerdict } from "./core/corpus.js";
export { type ErrorCode, RepobriefError } from "./core/errors.js";
export type { CallOptions, Progress } from "./core/run.js";
export type { VectorStatus } from "./indexer/vectors/vector-index.js";
export type { CodeMap } from "./pack/code-map.js";
export type { FileMap, FileNode } from "./pack/file-map.js";
export type { GrepResult } from "./pack/grep.js";
export type { SelectedFile, SignatureFile } from "./pack/pack.js";
export type { PhasePlan } from "./pack/phases/phase.js";
export type { References } from "./pack/refs/refs.js";
export type { SearchResult } from "./pack/search/result.js";
export type { SymbolSummary } from "./pack/summaries.js";
export type { WorkingSet } from "./rank/working-set.js";
export type { Changes } from "./service/changes.js";
export type { ContextMetadata, GeneratedContext } from "./service/context.js";
export { ContextService, type ServiceOptions } from "./service/context-service.js";
export type { QueryLog } from "./service/query-log.js";
export type { SearchReply } from "./service/search.js";
export type { IndexResult, Metrics, Status } from "./service/upkeep.js";

export type ContextRequest = Request<"context">;
export type SearchRequest = Request<"search">;
export type { ContextUpdate } from "./service/keeper.js";
