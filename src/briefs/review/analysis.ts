import type { ChangeSet } from "../../builders/git-operations.js";
import { roleOf } from "../../core/file-role.js";
import { findPath } from "../../core/lists.js";
import type { FileDiff } from "../../diff/diff.js";
import { rowsOf } from "../../diff/unified-diff.js";
import type { Graph } from "../../graph/graph.js";
import { lastName } from "../../graph/unit.js";
import type { BriefContext } from "../../pack/plan/brief.js";
import type { FileLookup } from "../../snapshot/symbols.js";
import { Symbols } from "../../snapshot/symbols.js";
import { type ChangedCode, readChangedCode } from "./changed-code.js";
import { coChangedFiles, type Forgotten, staleMentions } from "./forgotten.js";
import { findUsers, type Users } from "./users.js";

/** What the index knows about a change. */
export interface ChangeAnalysis extends Users {
  code: ReadonlyMap<string, ChangedCode>;
  forgotten: Forgotten[];
  symbols: Symbols;
}

/** Returns the qualified names that the older versions of these files defined. */
export type NamesBefore = (files: readonly FileDiff[]) => Promise<string[]>;

export async function analyseChanges(
  changes: ChangeSet,
  namesBefore: NamesBefore,
  context: BriefContext,
): Promise<ChangeAnalysis> {
  const { corpus, run } = context;
  const all = await corpus.files();
  const files: FileLookup = { get: (path) => findPath(all, path) };
  const symbols = new Symbols(corpus, files);
  const code = await readChangedCode(changes.files, context, symbols);
  if (changes.files.every(({ hunks }) => hunks.length === 0))
    return {
      code,
      symbols,
      callers: [],
      tests: [],
      testLines: [],
      forgotten: await coChangedFiles(corpus, changes),
    };
  const graph = await corpus.graph();
  const places = [...code.values()]
    .flatMap((each) => each.symbols)
    .sort((a, b) => Number(b.isDeclarationChanged) - Number(a.isDeclarationChanged));
  const added = new Map(
    changes.files.map(({ path, hunks }) => [
      path,
      new Set(
        hunks
          .flatMap(rowsOf)
          .filter(({ text }) => text[0] === "+")
          .map(({ newLine }) => newLine),
      ),
    ]),
  );
  const users = await findUsers(
    places,
    { corpus, files, graph, symbols, run },
    (path, line) => added.get(path)?.has(line) ?? false,
  );

  const isCode = ({ path }: { path: string }): boolean => roleOf(path) === "source";
  // If a file's changed lines are withheld, its names are withheld too.
  const old = new Set(
    await namesBefore(
      changes.files.filter(
        (file) => isCode(file) && file.status !== "added" && file.deletions + file.additions > 0,
      ),
    ),
  );
  // A newly added name cannot have made a document stale.
  const changed = places
    .filter(isCode)
    .flatMap((place) => symbols.nameOf(place) ?? [])
    .filter((name) => old.has(name));
  const names = { changed, removed: await undefinedAmong(old, code, graph) };
  const forgotten = [
    ...(await staleMentions(context, names, (path) => added.has(path))),
    ...(await coChangedFiles(corpus, changes)),
  ];
  return { ...users, code, forgotten, symbols };
}

async function undefinedAmong(
  names: ReadonlySet<string>,
  code: ChangeAnalysis["code"],
  graph: Graph,
): Promise<string[]> {
  const kept = new Set(
    [...code.values()].flatMap(({ packFile }) => packFile.outline.symbols.map(({ name }) => name)),
  );
  const gone: string[] = [];
  for (const name of names)
    if (!kept.has(lastName(name)) && (await graph.definitionsNamed(name)).length === 0) gone.push(name);
  return gone;
}
