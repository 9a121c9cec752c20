import type { Request } from "./service/requests.js";

export { type ErrorCode, RepobriefError } from "./core/errors.js";
export type { Notice, Remedy } from "./core/notice.js";
export type { CallOptions, Progress } from "./core/run.js";
export type { CodeMap } from "./pack/code-map.js";
export type { FileMap, FileNode } from "./pack/file-map.js";
export type { Hop } from "./pack/flow/hops.js";
export type { SelectedFile } from "./pack/pack.js";
export type { PackPart } from "./pack/split.js";
export type { GrepResult } from "./queries/grep/grep.js";
export type { References } from "./queries/refs/refs.js";
export type { SearchResult } from "./queries/search/result.js";
export type { Shown } from "./queries/show/show.js";
export type { Trace } from "./queries/trace/trace.js";
export type { BuiltContext } from "./service/calls/briefs.js";
export type { IndexResult } from "./service/calls/indexing.js";
export type { ContextMetadata, GeneratedContext } from "./service/calls/pack.js";
export type { SearchReply } from "./service/calls/search.js";
export type { Status } from "./service/calls/status.js";
export { ContextService } from "./service/context-service.js";
export { locateWorkspace, type WorkspaceLocation } from "./service/locate-workspace.js";
export type { ServiceOptions } from "./service/options.js";
export { openRemote, type RemoteOptions, type RemoteWorkspace } from "./service/remote/open-remote.js";
export type { ContextUpdate } from "./service/scheduling/workspace-manager.js";
export type { SetupResult } from "./setup/setup.js";

export type ContextRequest = Request<"context">;
export type SearchRequest = Request<"search">;
