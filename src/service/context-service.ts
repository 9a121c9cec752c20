import { EventEmitter } from "node:events";
import { resolve } from "node:path";
import type { FixDetails } from "../briefs/fix/fix.js";
import type { ImplementDetails, IssueDetails } from "../briefs/implement.js";
import type { ReviewDetails } from "../briefs/review/review.js";
import { dataFolderFor, defaultHome, defaultUserSettingsFile } from "../config/places.js";
import { currentFolderOf } from "../config/real-path.js";
import { type InitResult, writeStarterFiles } from "../config/starter-files.js";
import { systemClock } from "../core/clock.js";
import { required } from "../core/collections.js";
import type { PathVerdict } from "../core/files.js";
import type { CallOptions } from "../core/run.js";
import type { IssuesReply } from "../issues/sync.js";
import type { FileText } from "../queries/file.js";
import type { Listing } from "../queries/folder.js";
import type { GrepResult } from "../queries/grep/grep.js";
import type { RenderedCodeMap } from "../queries/map.js";
import type { References } from "../queries/refs/refs.js";
import type { Shown } from "../queries/show/show.js";
import type { Trace } from "../queries/trace/trace.js";
import type { RenderedFileMap } from "../queries/tree.js";
import type { SetupResult } from "../setup/setup.js";
import { attempt } from "./attempts.js";
import type { BuiltContext } from "./calls/briefs.js";
import type { Changes } from "./calls/changes.js";
import type { EditorReply } from "./calls/editor.js";
import type { IndexResult, Invalidated } from "./calls/indexing.js";
import type { GeneratedContext } from "./calls/pack.js";
import type { SearchReply } from "./calls/search.js";
import type { FollowedChoices, Selections } from "./calls/selections.js";
import { getMetrics, getStatus, type Metrics, type QueryLog, type Status } from "./calls/status.js";
import { closedError, Dispatcher, withCallerPaths } from "./dispatcher.js";
import type { ServiceEvents, ServiceOptions } from "./options.js";
import { progressOf, type WorkUnderWay } from "./progress.js";
import type { WithWarnings } from "./request-context.js";
import { parseRequest, type Request } from "./requests.js";
import { Runtime } from "./runtime.js";
import { Background } from "./scheduling/background.js";
import { finishIndex } from "./scheduling/finish-index.js";
import { Jobs } from "./scheduling/jobs.js";
import { Scheduler } from "./scheduling/scheduler.js";
import type { SearchedRepo } from "./team/query-context.js";
import type { PushResult, TeamList } from "./team/upkeep.js";

type Reply<T> = Promise<WithWarnings<T>>;

const runtimes = new WeakMap<ContextService, Runtime>();

/** Gives the resident process access to the scheduling that the public calls do not expose. */
export function runtimeOf(service: ContextService): Runtime {
  return required(runtimes.get(service), "a service's runtime");
}

/**
 * The entry point to repobrief, which every front end calls. Each call sees the files as they are at that moment.
 * `handlers.ts` names the function that answers each kind of request.
 */
export class ContextService extends EventEmitter<ServiceEvents> {
  /** The folders that requests may name, as absolute paths. */
  readonly roots: readonly string[];
  readonly #scheduler: Scheduler;
  readonly #runtime: Runtime;
  readonly #jobs = new Jobs();
  readonly #dispatcher: Dispatcher;

  constructor({
    roots = ["."],
    home,
    settingsFile,
    clock = systemClock,
    background = "service",
    watch = true,
    team,
  }: ServiceOptions = {}) {
    super();
    this.roots = roots.map((root) => resolve(root));
    const settings = resolve(settingsFile ?? defaultUserSettingsFile());
    const named = home === undefined ? undefined : resolve(home);
    this.#runtime = new Runtime(named ?? defaultHome(), settings, clock, team, dataFolderFor(named));
    const runtime = this.#runtime;
    runtimes.set(this, runtime);
    const worker = new Background(background, runtime, (root) =>
      this.#dispatcher.isClosed
        ? Promise.resolve()
        : this.#jobs.inBackground(undefined, (run) => finishIndex({ root, run, runtime })),
    );
    runtime.warn = (workspace, message): void => void this.emit("warning", { workspace, message });
    runtime.defer = async (root) => !this.#dispatcher.isClosed && worker.start(root);
    runtime.scheduler = this.#scheduler = new Scheduler(
      {
        runtime,
        track: (signal, work) => this.#jobs.inBackground(signal, work),
        isBusy: () => this.#jobs.isBusy,
        hasListeners: () => this.listenerCount("context-updated") > 0,
        announce: (update) => this.emit("context-updated", update),
        warn: (warning) => this.emit("warning", warning),
        onRest: () => this.emit("idle"),
      },
      watch,
    );
    this.#dispatcher = new Dispatcher(this.roots, runtime, this.#scheduler, this.#jobs);
  }

  /** The workspaces that are open in memory, and the heap size of the service's thread. */
  async getUsage(): Promise<{ workspaces: string[]; heapBytes: number }> {
    return {
      workspaces: [...this.#runtime.openWorkspaces.keys()],
      heapBytes: process.getBuiltinModule("node:v8").getHeapStatistics().used_heap_size,
    };
  }

  /** The code for a task, or the named files, within a token budget. */
  generateContext(
    workspace: string,
    request: Request<"context"> = {},
    options?: CallOptions,
  ): Promise<GeneratedContext> {
    return this.#dispatcher.call("context", workspace, request, options);
  }

  /** The chunks that best answer a query, best first. */
  async search(workspace: string, request: Request<"search">, options?: CallOptions): Promise<SearchReply> {
    const parsed = await this.#dispatcher.parse("search", workspace, request, options);
    const reply = await this.#dispatcher.answer("search", workspace, parsed, options);
    if (parsed.textBudget === undefined) return reply;
    const { withListing, listResults } = await import("./calls/listing.js");
    return withListing(reply, listResults(reply), parsed, this.#runtime.settingsFile);
  }

  /** A task, with its code, the project's conventions and the last commits. */
  buildImplementation(
    workspace: string,
    request: Request<"implement">,
    options?: CallOptions,
  ): Promise<BuiltContext<ImplementDetails>> {
    return this.#dispatcher.call("implement", workspace, request, options);
  }

  /** A change, with the code around it, its callers, its tests and what it may have forgotten. */
  buildReview(
    workspace: string,
    request: Request<"review"> = {},
    options?: CallOptions,
  ): Promise<BuiltContext<ReviewDetails>> {
    return this.#dispatcher.call("review", workspace, request, options);
  }

  /** The errors in a tool's output, with their source and the definitions that they name. */
  buildFix(
    workspace: string,
    request: Request<"fix">,
    options?: CallOptions,
  ): Promise<BuiltContext<FixDetails>> {
    return this.#dispatcher.call("fix", workspace, request, options);
  }

  /** An issue, with its code. */
  buildIssue(
    workspace: string,
    request: Request<"issue">,
    options?: CallOptions,
  ): Promise<BuiltContext<IssueDetails>> {
    return this.#dispatcher.call("issue", workspace, request, options);
  }

  /** Syncs, imports, counts or erases the issues that a search also looks through. */
  manageIssues(
    workspace: string,
    request: Request<"issues"> = {},
    options?: CallOptions,
  ): Reply<IssuesReply> {
    return this.#dispatcher.call("issues", workspace, request, options);
  }

  getFileMap(
    workspace: string,
    request: Request<"fileMap"> = {},
    options?: CallOptions,
  ): Reply<RenderedFileMap> {
    return this.#dispatcher.call("fileMap", workspace, request, options);
  }

  getCodeMap(
    workspace: string,
    request: Request<"codeMap"> = {},
    options?: CallOptions,
  ): Reply<RenderedCodeMap> {
    return this.#dispatcher.call("codeMap", workspace, request, options);
  }

  /** One level of the tree with its tokens, or the files whose paths have some words. */
  getFolder(workspace: string, request: Request<"folder"> = {}, options?: CallOptions): Reply<Listing> {
    return this.#dispatcher.call("folder", workspace, request, options);
  }

  /** One file's text and symbols. */
  getFile(workspace: string, request: Request<"file">, options?: CallOptions): Reply<FileText> {
    return this.#dispatcher.call("file", workspace, request, options);
  }

  async getSelections(workspace: string, options?: CallOptions): Reply<Selections> {
    const { getSelections } = await import("./calls/selections.js");
    return this.#dispatcher.inWorkspace(workspace, options, async (context) =>
      context.withWarnings(getSelections(context)),
    );
  }

  /** Finds where each choice's code is now. A line range is returned with an anchor, which lets it follow later edits. */
  followChoices(
    workspace: string,
    request: Request<"followChoices">,
    options?: CallOptions,
  ): Reply<FollowedChoices> {
    return this.#dispatcher.call("followChoices", workspace, request, options);
  }

  /** Saves choices under a name, for a pack's `selection`. It replaces any selection of that name. */
  saveSelection(
    workspace: string,
    request: Request<"saveSelection">,
    options?: CallOptions,
  ): Reply<Selections> {
    return this.#dispatcher.call("saveSelection", workspace, request, options);
  }

  deleteSelection(
    workspace: string,
    request: Request<"deleteSelection">,
    options?: CallOptions,
  ): Reply<Selections> {
    return this.#dispatcher.call("deleteSelection", workspace, request, options);
  }

  /** Where a symbol or a file is defined, and who uses it or what it uses. */
  getReferences(workspace: string, request: Request<"refs">, options?: CallOptions): Reply<References> {
    return this.#dispatcher.call("refs", workspace, request, options);
  }

  /** Each target's numbered source, with its callers, callees, implementations and tests. */
  show(workspace: string, request: Request<"show">, options?: CallOptions): Reply<Shown> {
    return this.#dispatcher.call("show", workspace, request, options);
  }

  /** The chain of calls from one symbol or route to another or, without `to`, the tree of what it reaches. */
  trace(workspace: string, request: Request<"trace">, options?: CallOptions): Reply<Trace> {
    return this.#dispatcher.call("trace", workspace, request, options);
  }

  /** Every line that holds a text, or matches a regular expression. */
  async grep(
    workspace: string,
    request: Request<"grep">,
    options?: CallOptions,
  ): Reply<GrepResult & { repos?: SearchedRepo[]; text?: string }> {
    const parsed = await this.#dispatcher.parse("grep", workspace, request, options);
    const reply = await this.#dispatcher.answer("grep", workspace, parsed, options);
    if (parsed.textBudget === undefined) return reply;
    const { withListing, listMatches } = await import("./calls/listing.js");
    return withListing(reply, listMatches(reply), parsed, this.#runtime.settingsFile);
  }

  /** Whether a path is part of the workspace, and which rule decides that. */
  explainPath(workspace: string, request: Request<"path">, options?: CallOptions): Reply<PathVerdict> {
    return this.#dispatcher.call("path", workspace, request, options);
  }

  /** The files and symbols that differ between two commits, or between a commit and the working tree. */
  getChanges(workspace: string, request: Request<"changes">, options?: CallOptions): Reply<Changes> {
    return this.#dispatcher.call("changes", workspace, request, options);
  }

  /** Brings the index up to date now. Other calls do so by themselves when they need it. */
  index(workspace: string, request: Request<"index"> = {}, options?: CallOptions): Reply<IndexResult> {
    return this.#dispatcher.call("index", workspace, request, options);
  }

  async getStatus(workspace: string, options?: CallOptions): Reply<Status> {
    return this.#dispatcher.inWorkspace(workspace, options, async (context) =>
      context.withWarnings(await getStatus(context, this.#scheduler.isIndexing(context.root))),
    );
  }

  /** The work in progress for the workspace. This reads no file and keeps nothing open, so it can be polled. */
  async getProgress(workspace: string): Promise<WorkUnderWay> {
    const root = this.#dispatcher.resolve(workspace);
    return { isIndexing: this.#scheduler.isIndexing(root), steps: progressOf(root, this.#runtime.runs) };
  }

  /** Totals for the workspace, which outlast the process and `clear`. */
  async getMetrics(workspace: string): Promise<Metrics> {
    const root = this.#dispatcher.resolve(workspace);
    // A monitor polls this all day, which must not keep an idle workspace open.
    this.#scheduler.keep(root);
    return this.#jobs.request({}, (run) => attempt({ root, run, runtime: this.#runtime }, getMetrics));
  }

  /** The workspace's latest searches and tasks. */
  getQueries(workspace: string, request: Request<"queries"> = {}, options?: CallOptions): Reply<QueryLog> {
    return this.#dispatcher.call("queries", workspace, request, options);
  }

  /**
   * Drops the workspace's index and, with `all`, the cache that all workspaces share.
   * `queries` erases the query log, and without `all` leaves the index alone.
   */
  clear(
    workspace: string,
    request: Request<"clear"> = {},
    options?: CallOptions,
  ): Reply<{ workspace: string }> {
    return this.#dispatcher.call("clear", workspace, request, options);
  }

  /** Reads files and folders again, or all of them. This is needed only if a change left the timestamps as they were. */
  invalidate(
    workspace: string,
    request: Request<"invalidate"> = {},
    options?: CallOptions,
  ): Reply<Invalidated> {
    return this.#dispatcher.call("invalidate", workspace, request, options);
  }

  /** Tells later requests what an editor has open, where its cursor is, and what it has yet to save. */
  setWorkingSet(
    workspace: string,
    request: Request<"workingSet">,
    options?: CallOptions,
  ): Reply<EditorReply> {
    return this.#dispatcher.call("workingSet", workspace, request, options);
  }

  /**
   * Indexes the workspace and its changes in the background, and keeps it open, until the returned function
   * is called. Once the promise has resolved, every change emits `context-updated`.
   */
  async watch(workspace: string, options?: CallOptions): Promise<() => void> {
    const root = this.#dispatcher.resolve(workspace);
    await this.#dispatcher.inWorkspace(root, { ...options, cwd: undefined }, (context) =>
      context.workingTree(),
    );
    return this.#scheduler.pin(this.#dispatcher.resolve(root));
  }

  /** Whether the address of a team index is set. */
  async hasTeam(): Promise<boolean> {
    return (await import("../team/settings.js")).hasTeam(this.#runtime.team);
  }

  /** The repositories of the team index. */
  async getTeam(workspace: string, options?: CallOptions): Promise<TeamList> {
    const { listTeam } = await import("./team/upkeep.js");
    return this.#dispatcher.inTeam(workspace, options, listTeam);
  }

  /** Sends a commit to the team index, where it replaces the repository's previous commit. */
  async pushToTeam(
    workspace: string,
    request: Request<"push"> = {},
    options?: CallOptions,
  ): Promise<PushResult> {
    const parsed = parseRequest("push", request);
    const { pushToTeam } = await import("./team/upkeep.js");
    return this.#dispatcher.inWorkspace(workspace, options, (context) => pushToTeam(context, parsed));
  }

  async removeFromTeam(
    request: Request<"removal">,
    options?: CallOptions,
  ): Reply<{ repo: string; files: number }> {
    const parsed = parseRequest("removal", request);
    const { removeFromTeam } = await import("./team/upkeep.js");
    return this.#dispatcher.inTeam(undefined, options, (call) => removeFromTeam(call, parsed));
  }

  /** Writes starter settings and an `.aiignore`, where the workspace has none. */
  async init(workspace: string, options?: CallOptions): Promise<InitResult> {
    const root = this.#dispatcher.resolve(workspace);
    const currentFolder = currentFolderOf(root, options?.cwd);
    return withCallerPaths({ currentFolder }, await writeStarterFiles(root));
  }

  /** Registers the MCP server with coding agents, or removes it. */
  async setup(workspace: string, request: Request<"setup"> = {}): Promise<SetupResult> {
    const [root, parsed] = [this.#dispatcher.resolve(workspace), parseRequest("setup", request)];
    return (await import("../setup/setup.js")).setUp(root, parsed, this.#runtime.dataFolder);
  }

  /** Aborts the requests in flight, and ends the service's threads. */
  async close(): Promise<void> {
    this.#dispatcher.isClosed = true;
    this.#scheduler.stop();
    this.emit("close");
    await this.#jobs.abortAll(closedError());
    await this.#runtime.close();
  }
}
