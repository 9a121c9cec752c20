import { join } from "node:path";
import { systemClock } from "../../src/core/clock.js";
import { required, sum } from "../../src/core/collections.js";
import { isCallable, type Outline, qualifiedName } from "../../src/core/outline.js";
import { folderOf } from "../../src/core/paths.js";
import { Run } from "../../src/core/run.js";
import { ContextService } from "../../src/index.js";
import type { RenderedCodeMap } from "../../src/queries/map.js";
import { attempt } from "../../src/service/attempts.js";
import { Runtime } from "../../src/service/runtime.js";
import type { Corpus } from "../../src/snapshot/corpus.js";
import { loadTokenizer } from "../../src/tokens/tokenizer.js";
import type { Actual, Inheritance } from "./facts.js";
import { readHierarchy } from "./hierarchy.js";
import { type Language, ORACLES } from "./oracle.js";

export const BUDGET_SHARE = 0.05;
const UNKNOWN_TO_COMPILERS = /^(overrides|route|event|string|template)$/;
const TOKENIZER = "o200k_base";

export interface MapSize {
  tokens: number;
  /** The exported top-level symbols that it shows. */
  exported: number;
}

export interface Sizes {
  sourceTokens: number;
  whole: MapSize;
  budgeted: MapSize;
}

function sizeOf({ totalTokens, byFile }: RenderedCodeMap): MapSize {
  const symbols = Object.values(byFile).flat();
  const exported = sum(symbols, (symbol) => Number(symbol.exported && symbol.parent === undefined));
  return { tokens: totalTokens, exported };
}

/** Collects repobrief's facts about `paths`, using a new index and none of the user's settings. */
export async function askRepobrief(
  language: Language,
  { root, home, paths }: { root: string; home: string; paths: readonly string[] },
): Promise<{ files: Map<string, Actual>; hierarchy: Inheritance[]; sizes: Sizes }> {
  const settingsFile = join(home, "no-settings.json");
  const runtime = new Runtime(home, settingsFile, systemClock);
  const service = new ContextService({ roots: [root], home, settingsFile });
  try {
    const { files, locals, hierarchy, sourceTokens } = await attempt(
      { root, run: new Run(), runtime },
      async (context) => readCorpus((await context.corpus({})).corpus, new Set(paths), language),
    );
    const whole = await service.getCodeMap(root, { files: [...files.keys()], tokenizer: TOKENIZER });
    const budgeted = await service.getCodeMap(root, {
      include: ORACLES[language].extensions.map((extension) => `*${extension}`),
      maxTokens: Math.floor(sourceTokens * BUDGET_SHARE),
      tokenizer: TOKENIZER,
    });
    for (const [path, actual] of files) {
      const listed = (whole.byFile[path] ?? []).filter(
        (symbol) => !locals.has(`${path} ${qualifiedName(symbol)}`),
      );
      actual.declarations = listed.map((symbol) => ({
        name: qualifiedName(symbol),
        startLine: symbol.line,
        endLine: symbol.endLine,
      }));
    }
    return { files, hierarchy, sizes: { sourceTokens, whole: sizeOf(whole), budgeted: sizeOf(budgeted) } };
  } finally {
    await Promise.all([service.close(), runtime.close()]);
  }
}

async function readCorpus(
  corpus: Corpus,
  wanted: ReadonlySet<string>,
  language: Language,
): Promise<{
  files: Map<string, Actual>;
  locals: Set<string>;
  hierarchy: Inheritance[];
  sourceTokens: number;
}> {
  const all = await corpus.files();
  const outlines = new Map((await corpus.outlines(all)).map((outline, index) => [all[index]?.path, outline]));
  const outlineOf = (path: string): Outline => required(outlines.get(path), `the outline of ${path}`);
  const graph = await corpus.graph();
  const tokenizer = await loadTokenizer(TOKENIZER);
  // Go imports a package, which is a folder.
  const targetOf = (path: string): string => (language === "go" ? folderOf(path) || "." : path);

  // The functions of a component or a hook are symbols, and so are handlers without a name, such as `on fetch`.
  // To the oracles both are local.
  const locals = new Set(
    [...outlines].flatMap(([path, { symbols }]) =>
      symbols
        .filter(
          ({ name, parent, container = -1 }) =>
            isCallable(symbols[container]?.kind ?? "module") || (parent === undefined && name.includes(" ")),
        )
        .map((symbol) => `${path} ${qualifiedName(symbol)}`),
    ),
  );

  const files = new Map<string, Actual>();
  let sourceTokens = 0;
  const compared = all.filter(({ path }) => wanted.has(path));
  for (const file of compared) {
    const { imports: written, problem } = outlineOf(file.path);
    const resolved = graph.importsOf(file.path);
    const imports = written.map(({ line, source }, index) => {
      return { line, source, targets: resolved[index]?.paths.map(targetOf) ?? [] };
    });
    const mentions = (await graph.mentionsIn(file.path)).filter(
      ({ kind }) => !UNKNOWN_TO_COMPILERS.test(kind),
    );
    const references = mentions.flatMap(({ line, confidence, target }) => {
      const symbol = outlineOf(target.path).symbols[target.symbol ?? -1];
      const isListed = symbol && !locals.has(`${target.path} ${qualifiedName(symbol)}`);
      return isListed ? { line, confidence, target: { path: target.path, name: qualifiedName(symbol) } } : [];
    });
    files.set(file.path, { declarations: [], imports, references, problem });
    sourceTokens += tokenizer.count(await corpus.text(file));
  }
  return { files, locals, hierarchy: await readHierarchy(corpus, compared), sourceTokens };
}
