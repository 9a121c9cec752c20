import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import type { Language, Parser } from "web-tree-sitter";
import { getOrCreate } from "../core/collections.js";
import { brokenInstall, grammarFile } from "./installed.js";

/**
 * What `light-node.ts`, `query-matches.ts` and `compiled-query.ts` use of tree-sitter's WebAssembly module.
 * It is empty if the library's host started tree-sitter first, so only worker threads use it.
 */
export interface Runtime {
  /** Replaced when the memory grows. */
  HEAP32: Int32Array;
  currentQueryProgressCallback: (() => boolean) | null;
  /** Gives the address at which calls take and leave their structures. */
  _ts_init(): number;
  _ts_query_matches_wasm(...values: number[]): void;
  _ts_tree_root_node_wasm(tree: number): void;
  _ts_node_end_index_wasm(tree: number): number;
  _ts_node_symbol_wasm(tree: number): number;
  _ts_node_is_named_wasm(tree: number): number;
  _ts_node_descendant_count_wasm(tree: number): number;
  _ts_node_children_wasm(tree: number): void;
  _ts_node_named_children_wasm(tree: number): void;
  _ts_node_child_by_field_id_wasm(tree: number, field: number): void;
  _ts_node_children_by_field_id_wasm(tree: number, field: number): void;
  _ts_query_new(language: number): number;
  _malloc(bytes: number): number;
  _free(address: number): void;
}

interface LoadedParser {
  runtime: Runtime;
  language: Language;
  parser: Parser;
}

const RUNTIME = Symbol.for("repobrief.tree-sitter");
const loaded = new Map<string, Promise<LoadedParser>>();

let started: Runtime | undefined;

/** The size of tree-sitter's memory in this thread. It grows with the largest tree, and never shrinks. */
export function parserBytes(): number {
  return started?.HEAP32.byteLength ?? 0;
}

/** Loads a grammar's parser the first time this thread needs it. */
export function loadParser(name: string): Promise<LoadedParser> {
  return getOrCreate(loaded, name, () => load(name));
}

async function load(name: string): Promise<LoadedParser> {
  try {
    // Imported lazily, because the command bundles include this module and most commands parse nothing.
    const { Language, Parser } = await import("web-tree-sitter");
    const [wasm, runtime] = await Promise.all([
      readFile(grammarFile(`${name}.wasm.gz`)),
      startRuntime(Parser),
    ]);
    started = runtime;
    const language = await Language.load(gunzipSync(wasm));
    return { runtime, language, parser: new Parser().setLanguage(language) };
  } catch (error) {
    throw brokenInstall(`the ${name} grammar`, error);
  }
}

/** web-tree-sitter starts only once in a thread, which may have several copies of this module. */
function startRuntime(parser: typeof Parser & { [RUNTIME]?: Promise<Runtime> }): Promise<Runtime> {
  // Emscripten adds the module's members to the object that it is given.
  const runtime = {} as Runtime;
  parser[RUNTIME] ??= parser.init(runtime).then(() => runtime);
  return parser[RUNTIME];
}
