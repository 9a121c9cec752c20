import { groupBy } from "../../../core/collections.js";
import { relativePath } from "../../../core/current-folder.js";
import { roleOf } from "../../../core/file-role.js";
import type { CorpusFile } from "../../../core/files.js";
import { findPath } from "../../../core/lists.js";
import { rangeOf } from "../../../core/outline.js";
import type { Graph } from "../../../graph/graph.js";
import { nearestTo } from "../../../graph/locations.js";
import type { PackContext } from "../../pack-context.js";
import type { PackFile } from "../../plan/pack-file.js";
import {
  ACTIVE_RECORD,
  type Declaration,
  ELOQUENT,
  type Field,
  MODEL_STYLES,
  type ModelStyle,
  propertiesOf,
  SQL,
} from "./model-styles.js";

export interface Model {
  name: string;
  path: string;
  fields: Field[];
}

interface Sources {
  context: PackContext;
  graph: Graph;
  /** The files, sorted by path. */
  files: readonly CorpusFile[];
}

const MIGRATION = /(^|\/)(migrations?|migrate|alembic)\//i;
const USUAL_LOCATION = /model|entit|domain|schema|database|(^|\/)(db|data)\//i;
const WHOLE_SCHEMA = /(^|\/)[\w-]*(schema|structure|latest)\.sql$/i;
const BLOCK_COMMENT = /^ {0,12}\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))/gm;
const MAX = { files: 300, bytes: 500_000 };

/** Finds the data models that the source declares or, if there are none, the tables in its SQL. */
export async function findModels(sources: Sources): Promise<Model[]> {
  const models = await entityFrameworkModels(sources);
  for (const style of MODEL_STYLES) {
    const declarations = await declarationsIn(await filesWith(style, sources), sources);
    const found = declarations.filter(style.isModel);
    // A model may extend the library's base class through a base class of the project's own.
    for (const { symbol } of style === ELOQUENT || style === ACTIVE_RECORD ? found : [])
      found.push(
        ...declarations.filter((each) => each.symbol.extends?.includes(symbol.name) && !found.includes(each)),
      );
    const own = found
      .filter(({ symbol }) => !/\babstract\b/.test(symbol.signature))
      .map((each) => modelOf(each, style.fieldsOf));
    models.push(...(style === ACTIVE_RECORD ? await withRailsColumns(own, sources) : own));
  }
  return models.length > 0 ? models : sqlTables(sources);
}

type Placed = Declaration & { packFile: PackFile };

function modelOf(declaration: Placed, fieldsOf: ModelStyle["fieldsOf"]): Model {
  return {
    name: declaration.symbol.name,
    path: declaration.packFile.file.path,
    fields: fieldsOf(declaration),
  };
}

/**
 * Finds the files with a style's markers. An incomplete index cannot rule files out, so the
 * usual locations are read first.
 */
async function filesWith(
  { paths, markers }: Pick<ModelStyle, "paths" | "markers">,
  { context, files }: Sources,
): Promise<CorpusFile[]> {
  const { corpus, collapser } = context;
  let found = files.filter(
    ({ path, size }) =>
      paths.test(path) &&
      size <= MAX.bytes &&
      roleOf(relativePath(corpus, path)) === "source" &&
      !MIGRATION.test(path),
  );
  if (markers && found.length > 0) {
    const marked = new Set<string>();
    for (const marker of markers) for (const { path } of await corpus.mayContain([marker])) marked.add(path);
    found = found.filter(({ path }) => marked.has(path));
  }
  const isUsual = ({ path }: CorpusFile): number => Number(USUAL_LOCATION.test(path));
  const kept: CorpusFile[] = [];
  for (const file of found.sort((a, b) => isUsual(b) - isUsual(a))) {
    if (kept.length === MAX.files) break;
    const text = markers && (await corpus.text(file));
    if (markers?.some((marker) => text?.includes(marker)) ?? true) kept.push(file);
  }
  return collapser.inspect(kept);
}

async function declarationsIn(files: readonly CorpusFile[], { context }: Sources): Promise<Placed[]> {
  return (await context.loader.withText(files)).flatMap((packFile) => {
    const { symbols } = packFile.outline;
    const members = groupBy(
      symbols.filter(({ kind }) => kind === "property"),
      ({ container }) => container,
    );
    return symbols.flatMap((symbol, index) => {
      const isTop = symbol.container === undefined || symbols[symbol.container]?.kind === "module";
      if (!isTop || !["class", "type", "variable"].includes(symbol.kind)) return [];
      return {
        packFile,
        symbol,
        text: packFile.lines.slice(rangeOf(symbol)),
        properties: members.get(index) ?? [],
      };
    });
  });
}

/** Finds the classes for which a `DbContext` has a `DbSet`. */
async function entityFrameworkModels(sources: Sources): Promise<Model[]> {
  const { context, graph, files } = sources;
  const models = new Map<string, Model>();
  for (const dbContext of await context.loader.withText(
    await filesWith({ paths: /\.cs$/, markers: ["DbSet<"] }, sources),
  ))
    for (const [, name = ""] of dbContext.lines.text
      .replace(BLOCK_COMMENT, "")
      .matchAll(/^ {1,12}public (?:\w+ )?DbSet<(\w+)>/gm)) {
      const paths = (await graph.definitionsNamed(name)).map(({ path }) => path);
      const used = new Set(graph.dependenciesOf(dbContext.file.path).map(({ path }) => path));
      const likely = [...paths.filter((path) => used.has(path)), ...nearestTo(dbContext.file.path, paths)];
      const declarations = await declarationsIn(
        likely.flatMap((path) => findPath(files, path) ?? []),
        sources,
      );
      const found = declarations.find(({ symbol }) => symbol.name === name);
      if (found) models.set(name, modelOf(found, propertiesOf));
    }
  return [...models.values()];
}

/** A Rails model's columns appear only in the schema dump. */
async function withRailsColumns(models: Model[], { context, files }: Sources): Promise<Model[]> {
  const file = models.length > 0 ? files.find(({ path }) => /(^|\/)db\/schema\.rb$/.test(path)) : undefined;
  if (!file) return models;
  const stemOf = (name: string): string =>
    name
      .toLowerCase()
      .replace(/[^a-z\d]/g, "")
      .replace(/(ie|e)?s$|[ye]$/, "");
  const tables = (await context.loader.open(file)).lines.text.split("create_table ").slice(1);
  const byStem = new Map(tables.map((table) => [stemOf(/\w+/.exec(table)?.[0] ?? ""), table]));
  return models.map((model) => {
    const columns = (byStem.get(stemOf(model.name)) ?? "").matchAll(/^ {4}t\.(?!check_)\w+ "(\w+)"/gm);
    return { ...model, fields: [...model.fields, ...Array.from(columns, ([, name = ""]) => ({ name }))] };
  });
}

/** Reads the tables from a full schema file or, without such a file, by replaying the migrations. */
async function sqlTables(sources: Sources): Promise<Model[]> {
  const all = sources.files.filter(
    ({ path, size }) =>
      SQL.paths.test(path) &&
      size <= MAX.bytes &&
      roleOf(relativePath(sources.context.corpus, path)) === "source" &&
      !/down\.sql$/.test(path),
  );
  const [whole] = all.filter(({ path }) => WHOLE_SCHEMA.test(path)).sort((a, b) => b.size - a.size);
  const tables = new Map<string, Model>();
  for (const file of whole ? [whole] : all.slice(0, MAX.files)) {
    const { lines, outline } = await sources.context.loader.open(file);
    for (const [, name = ""] of lines.text.matchAll(/^drop table (?:if exists )?["`]?(\w+)/gim))
      tables.delete(name);
    for (const each of (await declarationsIn([file], sources)).filter(SQL.isModel))
      tables.set(each.symbol.name, modelOf(each, SQL.fieldsOf));
    for (const { kind, name, parent = "" } of outline.symbols)
      if (kind === "property") tables.get(parent)?.fields.push({ name });
  }
  return [...tables.values()];
}
