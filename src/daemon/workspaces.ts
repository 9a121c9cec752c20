import { existsSync } from "node:fs";
import { parse } from "node:path";
import { resolveFolder } from "../config/real-path.js";
import { getOrCreate } from "../core/collections.js";
import { toWorkspacePath } from "../core/paths.js";
import type { CallOptions } from "../core/run.js";
import { type Call, perform } from "../service/callable.js";
import { ContextService, runtimeOf } from "../service/context-service.js";
import type { Handover } from "../service/scheduling/start-resident.js";
import { needOf } from "./needs.js";
import type { Health } from "./threaded-service.js";

interface Pin {
  usedAt: number;
  /** Resolves to the function that lets go, or to undefined if the workspace could not be opened. */
  held: Promise<(() => void) | undefined>;
}

/** A workspace is indexed in the background until it has gone unused for this long, or so many newer ones are. */
const PINNED = { ms: 30 * 60 * 1000, workspaces: 8 };
const MAX_WARNINGS = 5;

/** The workspaces that commands use in the resident process, and the services that hold them. */
export class Workspaces {
  /** By the root of a file system, since on Windows no folder holds all drives. */
  readonly #services = new Map<string, ContextService>();
  /** By root. The one that was used last comes last. */
  readonly #pins = new Map<string, Pin>();
  /** By root, what has gone wrong between commands. The process has no terminal, so the next `status` tells. */
  readonly #warnings = new Map<string, string[]>();
  readonly #resting = new Set<ContextService>();

  /** `served` answers for the roots of `serve`. The other services are apart, so that HTTP cannot reach their folders. */
  constructor(
    private readonly served: ContextService,
    private readonly watch: boolean,
  ) {
    this.#collectAtRest(served);
  }

  async perform(call: Call, options: CallOptions | undefined): Promise<unknown> {
    const root = resolveFolder(call.workspace);
    const service = this.#serviceFor(root);
    // An index that was cleared must not grow back by itself.
    if (call.method === "clear") await this.#unpin(root);
    const reply = await perform(service, call, options);
    if (needOf(call) === "index") this.#pin(root, service);
    if (call.method === "getStatus") {
      (reply as { warnings: string[] }).warnings.push(...(this.#warnings.get(root) ?? []));
      this.#warnings.delete(root);
    }
    return reply;
  }

  /** Does in the background what a command that answered alone has left, so that the next finds the workspace warm. */
  takeOver({ workspace, need }: Handover): void {
    const service = this.#serviceFor(workspace);
    // The next command meets the same failure, and tells of it.
    const leaveToNextCommand = (): void => undefined;
    if (need === "files") service.getStatus(workspace).catch(leaveToNextCommand);
    else this.#pin(workspace, service);
    if (need === "completion") runtimeOf(service).defer(workspace).catch(leaveToNextCommand);
  }

  /** Call it every second or so. */
  async check(): Promise<Health> {
    for (const [root, { usedAt }] of this.#pins) {
      const isSpare = this.#pins.size > PINNED.workspaces || performance.now() - usedAt > PINNED.ms;
      if (isSpare || !existsSync(root)) void this.#unpin(root);
    }
    const services = [...this.#services.values()];
    const runtimes = services.map(runtimeOf);
    const isBusy = runtimes.some(({ runs }) => runs.size > 0);
    return {
      isBusy,
      isResting: !isBusy && services.length > 0 && services.every((service) => this.#resting.has(service)),
      hasLostHome: runtimes.some(({ homeWarning }) => homeWarning !== undefined),
    };
  }

  async close(): Promise<void> {
    await Promise.all([this.served, ...this.#services.values()].map((service) => service.close()));
  }

  #serviceFor(root: string): ContextService {
    if (this.served.roots.some((each) => toWorkspacePath(each, root) !== undefined)) return this.served;
    const top = parse(root).root;
    const service = getOrCreate(this.#services, top, () => {
      const created = new ContextService({ roots: [top], watch: this.watch });
      // Nobody has asked this process to call an issue tracker.
      runtimeOf(created).syncsIssues = false;
      created.on("warning", ({ workspace, message }) => {
        const earlier = this.#warnings.get(workspace) ?? [];
        this.#warnings.set(workspace, [...new Set([...earlier, message])].slice(-MAX_WARNINGS));
      });
      this.#collectAtRest(created);
      return created;
    });
    this.#resting.delete(service);
    return service;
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
    this.#pins.set(root, { usedAt: performance.now(), held });
  }

  async #unpin(root: string): Promise<void> {
    const pin = this.#pins.get(root);
    this.#pins.delete(root);
    (await pin?.held)?.();
  }

  /** V8 collects when it needs room, and so an idle thread would keep all that it has let go of. */
  #collectAtRest(service: ContextService): void {
    service.on("idle", () => {
      if (!process.features.inspector) return void this.#resting.add(service);
      const session = new (process.getBuiltinModule("node:inspector").Session)();
      session.connect();
      session.post("HeapProfiler.collectGarbage", () => {
        this.#resting.add(service);
        setImmediate(() => session.disconnect());
      });
    });
  }
}
