import { sum } from "../../../core/collections.js";
import { type FromFolder, relativePath, seenFrom } from "../../../core/current-folder.js";
import { roleOf } from "../../../core/file-role.js";
import type { CorpusFile } from "../../../core/files.js";
import { findPath } from "../../../core/lists.js";
import { baseName, depthOf, folderOf, isWithin } from "../../../core/paths.js";
import type { Graph } from "../../../graph/graph.js";
import { findSecrets } from "../../../secrets/secrets.js";
import { largestFitting } from "../../../text/fitting.js";
import { escapeControls } from "../../../text/wording.js";
import { type Manifest, Manifests } from "../../manifests/manifests.js";
import { readerFor } from "../../manifests/readers.js";
import type { PackContext } from "../../pack-context.js";
import type { Plan } from "../../plan/plan.js";
import { isAuxiliary } from "../areas.js";
import type { Quotation, TableStyle } from "../table-types.js";
import { commandsPart } from "./commands.js";
import { dataModelPart } from "./data-model.js";
import { describeEntryPoints } from "./entry-points.js";
import { findModels } from "./find-models.js";
import { looksLikeApplication } from "./is-application.js";
import { listPart, type Part } from "./part.js";
import { routesPart } from "./routes.js";
import { findServices, servicesPart } from "./services.js";
import { describeStack } from "./stack.js";

/**
 * The sections get `share` of a small budget, `tokens` of a medium budget, and
 * `largeShare` of a large budget.
 */
const APPLICATION = { share: 0.6, tokens: 3200, largeShare: 0.12 };
const LIBRARY = { share: 0.08, tokens: 400, largeShare: 0 };
/** The sections divide their tokens by these weights, as far as each has that much to say. */
const WEIGHTS: Readonly<Record<string, number>> = {
  stack: 2,
  commands: 2,
  "entry points": 1,
  routes: 9,
  "rpc services": 5,
  "data model": 5,
};
/** The tokens of a section's markup. */
const FRAME_TOKENS = 14;
const MAX_MANIFEST_FOLDERS = 40;

/**
 * Answers a newcomer's first questions: what a project is built with, how it is run, what
 * it serves and what it stores.
 */
export class Application {
  private constructor(
    private readonly parts: readonly Part[],
    private readonly size: typeof APPLICATION,
    private readonly style: TableStyle,
  ) {}

  /** `files` must be sorted by path. */
  static async describe(
    context: PackContext & TableStyle,
    files: readonly CorpusFile[],
    graph: Graph,
  ): Promise<Application> {
    // The team index is skipped, because it holds several projects and fetches each text over the network.
    if (files[0]?.repo) return new Application([], LIBRARY, context);
    const { corpus } = context;
    const isOwn = (path: string): boolean =>
      roleOf(relativePath(corpus, path)) === "source" && findPath(files, path) !== undefined;
    const routes = graph
      .routes()
      .filter(({ declaration, handler }) => isOwn(declaration.path) && isOwn(handler.path));
    const models = await findModels({ context, graph, files });
    const manifests = await Manifests.of(context);
    const all = await ownManifests(manifests, files, corpus);
    const services = await findServices(files, context);
    const quotations = routes.flatMap(({ path, declaration }) => ({
      text: path,
      file: findPath(files, declaration.path) as CorpusFile,
    }));
    const shownFiles = files.map((file) => seenFrom(corpus, file));
    const shownRoutes = routes.map((route) => ({
      ...route,
      path: context.clean(route.path),
      declaration: seenFrom(corpus, route.declaration),
      handler: seenFrom(corpus, route.handler),
    }));
    const shownModels = models.map((model) => seenFrom(corpus, model));
    const isApplication = looksLikeApplication(shownFiles, [
      ...shownRoutes.map(({ declaration }) => declaration.path),
      ...services.flatMap(({ methods, path }) => methods.map(() => path)),
      ...shownModels.map(({ path }) => path),
    ]);
    const parts = [
      listPart(
        "stack",
        describeStack(
          shownFiles,
          all,
          isApplication ? [] : (await context.packages.ownerOf(corpus.currentFolder ?? ""))?.dependencies,
        ),
      ),
      await commandsPart(
        { files, manifests, main: mainManifests(all), currentFolder: corpus.currentFolder },
        context,
      ),
    ];
    if (isApplication)
      parts.push(
        listPart("entry points", describeEntryPoints(shownFiles, shownRoutes)),
        { ...routesPart(shownRoutes), quotations },
        servicesPart(services),
        dataModelPart(shownModels),
      );
    const nonEmpty = parts.filter((part) => part.levels > 0 && part.write(part.levels) !== "");
    return new Application(nonEmpty, isApplication ? APPLICATION : LIBRARY, context);
  }

  /**
   * Adds each section in as much detail as its share allows. Returns the quoted texts that may hold secrets.
   */
  fill(plan: Plan, limit: number): Quotation[] {
    const { tokenizer, clean } = this.style;
    const { share, tokens, largeShare } = this.size;
    let left = Math.min(limit - plan.used, Math.max(Math.min(limit * share, tokens), limit * largeShare));
    const bodyOf = (part: Part, level: number): string =>
      clean(part.write(level)).split("\n").map(escapeControls).join("\n").toWellFormed();
    const costOf = (part: Part, level: number): number =>
      tokenizer.count(`${part.note ?? ""}\n${bodyOf(part, level)}`) + FRAME_TOKENS;
    const weightOf = ({ name }: Part): number => WEIGHTS[name] ?? 1;
    // The sections that need least go first, and leave what they do not use to the others.
    const waiting = this.parts
      .map((part) => ({ part, need: costOf(part, part.levels) / weightOf(part) }))
      .sort((a, b) => a.need - b.need)
      .map(({ part }) => part);
    const bodies = new Map<Part, string>();
    for (const [at, part] of waiting.entries()) {
      const allowance = (left * weightOf(part)) / sum(waiting.slice(at), weightOf);
      const level = largestFitting(part.levels, (each) => costOf(part, each) <= allowance);
      if (level === 0 || bodyOf(part, level) === "") continue;
      bodies.set(part, bodyOf(part, level));
      left -= costOf(part, level);
      plan.used += costOf(part, level);
    }
    return this.parts.flatMap((part) => {
      const { name, note, quotations = [] } = part;
      const body = bodies.get(part);
      if (!body) return [];
      plan.sections.push({ name, note, body });
      return quotations.filter(({ text }) => findSecrets(text).length > 0);
    });
  }
}

/** Lists the project's manifests, shallowest first, without those of examples, tests and tools. */
async function ownManifests(
  manifests: Manifests,
  files: readonly CorpusFile[],
  place: FromFolder,
): Promise<Manifest[]> {
  const folders = [
    ...new Set(files.filter(({ path }) => readerFor(baseName(path))).map(({ path }) => folderOf(path))),
  ]
    .filter(
      (folder) =>
        roleOf(relativePath(place, `${folder}/x`)) === "source" &&
        !isAuxiliary(folder.slice(place.currentFolder?.length)),
    )
    .sort((a, b) => depthOf(a) - depthOf(b));
  const found: Manifest[] = [];
  for (const folder of folders.slice(0, MAX_MANIFEST_FOLDERS)) found.push(...(await manifests.in(folder)));
  return found.filter(({ file }) => findPath(files, file.path));
}

/**
 * Chooses the manifests to take commands from. A workspace's root covers its members. Of sibling projects
 * without such a root, the first few are used.
 */
function mainManifests(all: readonly Manifest[]): Manifest[] {
  const isCovered = ({ ecosystem, folder }: Manifest): boolean =>
    all.some(
      (other) =>
        other.ecosystem === ecosystem &&
        other.folder !== folder &&
        isWithin(folder, other.folder) &&
        (other.scripts?.size ?? 1) > 0,
    );
  const isRunnable = ({ ecosystem, text }: Manifest): boolean =>
    ecosystem !== "dotnet" || /Sdk\.Web"|Exe</.test(text);
  const main = all.filter((each) => !isCovered(each) && isRunnable(each));
  const folders = [...new Set(main.map(({ folder }) => folder))].slice(0, 4);
  return main.filter(({ folder }) => folders.includes(folder));
}
