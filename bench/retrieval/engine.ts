import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { pathToFileURL } from "node:url";
import type { SettingsFile } from "../../src/config/settings-schema.js";
import { packageFile } from "../../src/core/package-files.js";
import type { ContextService, SearchReply } from "../../src/index.js";
import type { Request } from "../../src/service/requests.js";
import type { Case } from "./cases.js";
import type { Place } from "./metrics.js";
import type { Result } from "./samples.js";

export const PACK_BUDGET = 16_000;

/** Every search is made with this. */
const SEARCH = { limit: 5000, tokenBudget: "none", tokenizer: "estimate" } as const;

const built: typeof import("../../src/index.js") = await import(
  pathToFileURL(packageFile("dist/index.js")).href
);

export interface EngineOptions {
  /** The working folder. */
  folder: string;
  home: string;
  /** Written here, and read in place of the user's own. */
  settingsFile: string;
  ranking: NonNullable<SettingsFile["ranking"]>;
  rerank?: boolean;
  /** Whether each answer is to be that of an empty index, however small the workspace. `home` must have none. */
  firstAnswer?: boolean;
}

/** The built service, asked about cases. It answers with paths that are relative to the repository. */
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
  async pack({ root = "", query }: Case): Promise<Place[]> {
    const request = { task: query, maxTokens: PACK_BUDGET };
    const { selectedFiles } = await this.#service.generateContext(join(this.folder, root), request);
    return selectedFiles.flatMap(({ path, ranges }) =>
      ranges.map((range) => ({ ...range, path: posix.join(root, path) })),
    );
  }

  close(): Promise<void> {
    return this.#service.close();
  }
}
