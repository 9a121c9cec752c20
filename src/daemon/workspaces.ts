import { existsSync } from "node:fs";
import { parse } from "node:path";
import { deserialize, serialize } from "node:v8";
import { resolveFolder } from "../config/real-path.js";
import { getOrCreate } from "../core/collections.js";
import { toWorkspacePath } from "../core/paths.js";
import type { CallOptions } from "../core/run.js";
import { HASTE } from "../indexer/first-answer/haste.js";
import { type Call, perform } from "../service/callable.js";
import type { Metrics } from "../service/calls/status.js";
import { ContextService, runtimeOf } from "../service/context-service.js";
import type { EditorState } from "../service/corpora.js";
import type { Scheduler } from "../service/scheduling/scheduler.js";
import type { Handover } from "../service/scheduling/start-resident.js";
import type { AnnouncedState, WatchedFolders } from "../service/scheduling/workspace-manager.js";
import { UnsavedTexts } from "../workspace/unsaved.js";
import { needOf } from "./needs.js";
import type { Health } from "./service-process.js";

/** What the supervisor keeps while no process runs the services. */
export interface Suspended {
  watched: WatchedFolders[];
  /** The metrics of each root of `serve`. */
  metrics: Map<string, Metrics>;
  /** A serialised `State`, which takes a fraction of the memory of its objects. */
  state: Uint8Array;
}

/** The services' state that is not on disk, by workspace root. */
interface State {
  announced: Map<string, AnnouncedState>;
  editors: Map<string, EditorState>;
  /** When a command last used each workspace. */
  pinned: [root: string, usedAt: number][];
  warnings: Map<string, string[]>;
}

interface Pin {
  usedAt: number;
  /** Resolves to the function that releases the workspace, or to undefined if it could not be opened. */
  held: Promise<(() => void) | undefined>;
}

/** A workspace is indexed in the background until it is unused for this long, or this many newer ones are in use. */
const PINNED = { ms: 30 * 60 * 1000, workspaces: 8 };
const MAX_WARNINGS = 5;
/** Work after a reply waits this long, so that the reply reaches its client first. */
const REPLY_MS = 5;

/** The workspaces that commands use in the resident process, and the services that hold them. */
export class Workspaces {
  /** By the root of a file system, since on Windows no folder holds all drives. */
  readonly #services = new Map<string, ContextService>();
  /** The pinned workspaces by root, least recently used first. */
  readonly #pins = new Map<string, Pin>();
  /** The background failures of each workspace. The process has no terminal, so the next `status` reports them. */
  readonly #warnings = new Map<string, string[]>();

  /** `served` handles the roots of `serve`. Other folders get separate services, so that HTTP cannot reach them. */
  constructor(
    private readonly served: ContextService,
    private readonly watch: boolean,
  ) {
    runtimeOf(served).afterReply.delayMs = REPLY_MS;
  }

  async perform(call: Call, options: CallOptions | undefined): Promise<unknown> {
    const root = resolveFolder(call.workspace);
    const service = this.#serviceFor(root);
    // An index that was cleared must not grow back by itself.
    if (call.method === "clear") {
      await this.#unpin(root);
      await schedulerOf(service).cancelIndexing(root);
    }
    const reply = await perform(service, call, options);
    if (needOf(call) === "index") this.#pin(root, service);
    if (call.method === "getStatus") {
      (reply as { warnings: string[] }).warnings.push(...(this.#warnings.get(root) ?? []));
      this.#warnings.delete(root);
    }
    return reply;
  }

  /** Takes over a workspace from a command that ran alone, and warms it up in the background for the next command. */
  takeOver({ workspace, need }: Handover): void {
    const service = this.#serviceFor(workspace);
    // The next command meets the same failure, and reports it.
    const leaveToNextCommand = (): void => undefined;
    if (need === "files") service.getStatus(workspace).catch(leaveToNextCommand);
    else this.#pin(workspace, service);
    if (need === "completion") runtimeOf(service).defer(workspace).catch(leaveToNextCommand);
  }

  /** Releases unused workspaces and reports the health. Call it about once a second. */
  check(): Health {
    for (const [root, { usedAt }] of this.#pins) {
      const isSpare = this.#pins.size > PINNED.workspaces || Date.now() - usedAt > PINNED.ms;
      if (isSpare || !existsSync(root)) void this.#unpin(root);
    }
    const runtimes = this.#all.map(runtimeOf);
    return {
      isBusy: runtimes.some(({ runs }) => runs.size > 0),
      hasLostHome: runtimes.some(({ homeWarning }) => homeWarning !== undefined),
      residentBytes: process.memoryUsage.rss(),
    };
  }

  /** Captures the state for the next process. Returns undefined if ending this process now would lose work. */
  async suspend(): Promise<Suspended | undefined> {
    const metrics = new Map<string, Metrics>();
    for (const root of this.served.roots) metrics.set(root, await this.served.getMetrics(root));
    const [watched, announced]: [WatchedFolders[], State["announced"]] = [[], new Map()];
    for (const service of this.#all) {
      for (const manager of schedulerOf(service).pinned) {
        const settled = await manager.settled();
        if (!settled) return undefined;
        watched.push(settled.watched);
        announced.set(settled.watched.root, settled.announced);
      }
    }
    if (this.check().isBusy) return undefined;
    const pinned: State["pinned"] = Array.from(this.#pins, ([root, { usedAt }]) => [root, usedAt]);
    const { editors } = runtimeOf(this.served);
    const state: State = { announced, editors, pinned, warnings: this.#warnings };
    return { watched, metrics, state: serialize(state) };
  }

  resume(state: Uint8Array): void {
    const { announced, editors, pinned, warnings }: State = deserialize(state);
    for (const [root, each] of announced) schedulerOf(this.#serviceFor(root)).keep(root).resume(each);
    for (const [root, { openFiles, unsaved }] of editors)
      runtimeOf(this.served).editors.set(root, { openFiles, unsaved: new UnsavedTexts(unsaved.drafts) });
    for (const [root, usedAt] of pinned) {
      const release = schedulerOf(this.#serviceFor(root)).pin(root, { isRenewal: true });
      this.#pins.set(root, { usedAt, held: Promise.resolve(release) });
    }
    for (const [root, messages] of warnings) this.#warnings.set(root, messages);
  }

  async close(): Promise<void> {
    await Promise.all(this.#all.map((service) => service.close()));
  }

  get #all(): ContextService[] {
    return [this.served, ...this.#services.values()];
  }

  #serviceFor(root: string): ContextService {
    if (this.served.roots.some((each) => toWorkspacePath(each, root) !== undefined)) return this.served;
    const top = parse(root).root;
    return getOrCreate(this.#services, top, () => {
      const created = new ContextService({ roots: [top], watch: this.watch });
      runtimeOf(created).afterReply.delayMs = REPLY_MS;
      // Issues are synced only for `serve`, since a command did not ask for calls to an issue tracker.
      runtimeOf(created).syncsIssues = false;
      runtimeOf(created).haste = HASTE;
      created.on("warning", ({ workspace, message }) => {
        const earlier = this.#warnings.get(workspace) ?? [];
        this.#warnings.set(workspace, [...new Set([...earlier, message])].slice(-MAX_WARNINGS));
      });
      return created;
    });
  }

  #pin(root: string, service: ContextService): void {
    if (service === this.served) return;
    const open = async (): Pin["held"] => {
      // The reply goes out first.
      await new Promise(setImmediate);
      return service.watch(root).catch(() => void this.#pins.delete(root));
    };
    const held = this.#pins.get(root)?.held ?? open();
    this.#pins.delete(root);
    this.#pins.set(root, { usedAt: Date.now(), held });
  }

  async #unpin(root: string): Promise<void> {
    const pin = this.#pins.get(root);
    this.#pins.delete(root);
    (await pin?.held)?.();
  }
}

export function schedulerOf(service: ContextService): Scheduler {
  return runtimeOf(service).scheduler as Scheduler;
}
