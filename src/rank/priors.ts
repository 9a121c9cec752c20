import { chunkTypeOf } from "../core/chunk-type.js";
import { sum } from "../core/collections.js";
import { pathColumn } from "../core/columns.js";
import { FILE_ROLES, type FileRole, roleOf, rolesOf } from "../core/file-role.js";
import type { CorpusFile } from "../core/files.js";
import { CHUNK_TYPES, type Outline } from "../core/outline.js";
import { ownPath } from "../core/team-paths.js";
import type { Findings } from "../retrieve/findings.js";
import type { Page } from "../retrieve/page.js";
import type { Intent } from "../retrieve/query/intent.js";
import type { FileSignal } from "../retrieve/signals.js";

const NOT_CODE = /^(text|json|yaml|toml|xml|ini|html|css|scss|less|cmake|makefile|dockerfile|latex|batch)$/;
const TOOLING = /^(scripts?|tools?|build|dist|ci|contrib|\.[^/]+)\//;
const DECLARATIONS = /\.(d\.[cm]?ts|pyi)$/;
const COMMENT_LINE = /^\s*(\/\/|\/?\*|#(?![a-z[])|--|>>>)/;

type Wishes = Pick<Intent, "wantsTests" | "wantsDocs" | "asksFor">;

const PATH_SIGNALS = [
  ["not-code", ({ language }: CorpusFile): boolean => NOT_CODE.test(language)],
  ["tooling", ({ path }: CorpusFile): boolean => TOOLING.test(ownPath(path))],
  ["declarations", ({ path }: CorpusFile): boolean => DECLARATIONS.test(path)],
] as const;

/** A bit for each of `PATH_SIGNALS`. */
const traitsOf = pathColumn((file: CorpusFile) =>
  PATH_SIGNALS.reduce((bits, [, has], at) => bits | (Number(has(file)) << at), 0),
);

/** For a file that is not code, the index of its type. */
const typesOf = pathColumn(({ path, language }: CorpusFile) =>
  roleOf(path) === "doc" || NOT_CODE.test(language) ? CHUNK_TYPES.indexOf(chunkTypeOf(path, {})) : -1,
);

/** What the paths of these files say. */
export function measurePaths(
  findings: Findings,
  indexes: Int32Array,
  { wantsTests, wantsDocs, asksFor }: Wishes,
): void {
  const [roles, traits, types] = [
    rolesOf(findings.files),
    traitsOf(findings.files),
    asksFor && typesOf(findings.files),
  ];
  const [targetTests, targetDocs] = [findings.column("target-test"), findings.column("target-doc")];
  for (let at = 0; at < indexes.length; at++) {
    const index = indexes[at] as number;
    const role = FILE_ROLES[roles[index] as number] as FileRole;
    if (asksFor && CHUNK_TYPES[types?.[index] ?? -1] === asksFor)
      findings.column(`asked-${asksFor}`).set(index, 1);
    if (role === "source") {
      for (let bits = traits[index] as number, bit = 0; bits > 0; bits >>= 1, bit++)
        if (bits & 1) findings.column((PATH_SIGNALS[bit] as (typeof PATH_SIGNALS)[number])[0]).set(index, 1);
      continue;
    }
    // The test and the document of a target are wanted, whatever the query's words.
    const signal = signalOfRole(role, {
      wantsTests: wantsTests || targetTests.at(index) > 0,
      wantsDocs: wantsDocs || targetDocs.at(index) > 0,
    });
    if (signal) findings.column(signal).set(index, 1);
  }
}

function signalOfRole(
  role: FileRole,
  { wantsTests, wantsDocs }: Omit<Wishes, "asksFor">,
): FileSignal | undefined {
  if (role === "test") return wantsTests ? "wanted-test" : role;
  if (role === "doc" || role === "example") return wantsDocs ? "wanted-doc" : role;
  return role === "data" ? "not-code" : undefined;
}

/** What kind of code a file and its chunks are, whatever the query. */
export function measureContent(findings: Findings, page: Page): void {
  const { outline, lines, file, functions } = page;
  for (const each of functions)
    page.measure("chunk-branches", each.lines, Math.log(each.symbol.complexity) / 3);
  findings.measure(
    "branches",
    file.path,
    Math.log1p(sum(functions, ({ symbol }) => symbol.complexity - 1)) / 5,
  );
  const [firstImport] = outline.imports;
  if (firstImport && firstImport.line < (functions[0]?.symbol.line ?? Infinity))
    page.measure("chunk-header", firstImport.line, 1);

  const { comments, shares } = commentsOf(page);
  const [commented, sizes] = [page.column("chunk-comment"), page.column("chunk-size")];
  commented.set(shares);
  for (const [at, chunk] of outline.chunks.entries()) {
    sizes[at] = Math.log1p((lines.offsetOf(chunk.endLine + 1) - lines.offsetOf(chunk.startLine)) / 100) / 3;
    page.measure("chunk-test", chunk, Number(chunk.type === "test"));
  }
  findings.measure("commented", file.path, comments / lines.all.endLine);
}

interface Comments {
  /** In lines. */
  comments: number;
  /** By chunk. */
  shares: number[];
}

const knownComments = new WeakMap<Outline, Comments>();

function commentsOf({ outline, lines }: Page): Comments {
  const known = knownComments.get(outline);
  if (known) return known;
  let [isInDocstring, comments] = [false, 0];
  const shares = outline.chunks.map((chunk) => {
    const all = lines.slice(chunk).split("\n");
    const commented = all.filter((line) => {
      if (line.includes('"""') && line.split('"""').length === 2) isInDocstring = !isInDocstring;
      return isInDocstring || COMMENT_LINE.test(line);
    });
    comments += commented.length;
    return commented.length / all.length;
  });
  knownComments.set(outline, { comments, shares });
  return { comments, shares };
}
