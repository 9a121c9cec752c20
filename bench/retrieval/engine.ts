import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { pathToFileURL } from "node:url";
import type { SettingsFile } from "../../src/config/settings-schema.js";
import { packageFile } from "../../src/core/package-files.js";
import type { ContextService, SearchReply } from "../../src/index.js";
import type { Assessment } from "../../src/rank/confidence.js";
import type { Request } from "../../src/service/requests.js";
import type { Case } from "./cases.js";
import type { Place } from "./metrics.js";
import { type Example, examplesOf } from "./networks/examples.js";
import type { Networks } from "./networks/fit.js";
import type { Result } from "./samples.js";

export const PACK_BUDGET = 16_000;

/** Every search is made with this. */
const SEARCH = { limit: 5000, tokenBudget: "none", tokenizer: "estimate" } as const;

function importBuilt<Module>(path: string): Promise<Module> {
  return import(pathToFileURL(packageFile(`dist/${path}.js`)).href);
}

const built = await importBuilt<typeof import("../../src/index.js")>("index");
const { runtimeOf } =
  await importBuilt<typeof import("../../src/service/context-service.js")>("service/context-service");
const { Ranker } = await importBuilt<typeof import("../../src/rank/ranker.js")>("rank/ranker");
const { NETWORKS } =
  await importBuilt<typeof import("../../src/rank/fitted-networks.js")>("rank/fitted-networks");

/** For all of this process's engines. */
export function useNetworks(networks: Networks): void {
  Object.assign(NETWORKS, networks);
}

export interface EngineOptions {
  /** The working folder. */
  folder: string;
  home: string;
  /** Written here, and read in place of the user's own. */
  settingsFile: string;
  ranking: NonNullable<SettingsFile["ranking"]>;
  rerank?: boolean;
  /** Whether to measure the first answer from an empty index, however small the workspace. `home` must be empty. */
  firstAnswer?: boolean;
}

/** Runs cases against the built service. Its answers have paths that are relative to the repository. */
export class Engine {
  readonly folder: string;
  readonly #service: ContextService;
  readonly #isFirst: boolean;

  constructor({ folder, home, settingsFile, ranking, rerank = false, firstAnswer = false }: EngineOptions) {
    // Room for every repository, so that no time goes on parsing evicted files again.
    const settings: SettingsFile = {
      cache: { maxDiskGB: 50 },
      parsing: { waitForMB: firstAnswer ? 0.001 : 100_000 },
      ranking,
      reranking: { always: rerank },
    };
    mkdirSync(dirname(settingsFile), { recursive: true });
    writeFileSync(settingsFile, JSON.stringify(settings, null, 2));
    this.folder = folder;
    this.#isFirst = firstAnswer;
    this.#service = new built.ContextService({ roots: [folder], home, settingsFile, background: "off" });
    // The smallest sample, which is what a slow machine gets.
    if (firstAnswer) runtimeOf(this.#service).haste = { indexingMs: 0, parsingMs: 0 };
  }

  async search(
    { root = "", query }: Case,
    options: Pick<Request<"search">, "retrievers"> = {},
  ): Promise<{ results: Result[]; warnings: string[] }> {
    const workspace = join(this.folder, root);
    const ask = (): Promise<SearchReply> => this.#service.search(workspace, { ...SEARCH, ...options, query });
    let reply = await ask();
    if (this.#isFirst && reply.index === "complete") throw new Error("The workspace is indexed already.");
    if (!this.#isFirst && reply.index === "partial") {
      const { vectors } = await this.#service.index(workspace);
      if (vectors.state !== "complete") throw new Error(`Vectors are missing. ${vectors.problem}`);
      reply = await ask();
    }
    const failure = reply.warnings.find((warning) => /not reranked|without vectors/.test(warning));
    if (failure) throw new Error(failure);
    const results = reply.results.map(({ path, startLine, endLine, signals }) => ({
      path: posix.join(root, path),
      startLine,
      endLine,
      signals,
    }));
    return { results, warnings: reply.warnings };
  }

  /** The lines that a pack shows as source. */
  async pack({ root = "", query }: Case, maxTokens: number): Promise<Place[]> {
    const request = { task: query, maxTokens };
    const { selectedFiles } = await this.#service.generateContext(join(this.folder, root), request);
    return selectedFiles.flatMap(({ path, ranges }) =>
      ranges.map((range) => ({ ...range, path: posix.join(root, path) })),
    );
  }

  /** The files that the tasks phase lists. */
  async filesToTouch({ root = "", query }: Case): Promise<string[]> {
    const { plan } = await this.#service.search(join(this.folder, root), { query, phase: "tasks", limit: 1 });
    return (plan?.files ?? []).map(({ path }) => posix.join(root, path));
  }

  /**
   * Captures the networks' inputs by intercepting a search, since no reply has them. With `set`, it also returns
   * training examples.
   */
  async inspect(labels: Case, set?: string): Promise<{ assessment: Assessment; examples: Example[] }> {
    const { start } = Ranker;
    const found = {
      assessment: { confidence: "low", unmatched: [] } as Assessment,
      examples: [] as Example[],
    };
    Ranker.start = async (request): ReturnType<typeof start> => {
      const ranker = await start(request);
      found.assessment = ranker.assessment;
      if (set !== undefined && !request.isLookup) found.examples = await examplesOf(ranker, labels, set);
      return ranker;
    };
    try {
      await this.#service.search(join(this.folder, labels.root ?? ""), { query: labels.query, limit: 1 });
    } finally {
      Ranker.start = start;
    }
    return found;
  }

  close(): Promise<void> {
    return this.#service.close();
  }
}
