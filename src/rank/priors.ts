import { chunkTypeOf } from "../core/chunk-type.js";
import { sum } from "../core/collections.js";
import { roleOf } from "../core/file-role.js";
import type { Outline } from "../core/outline.js";
import { ownPath } from "../core/team-paths.js";
import { languageOf } from "../outline/languages.js";
import type { Findings } from "../retrieve/findings.js";
import type { Page } from "../retrieve/page.js";
import type { Intent } from "../retrieve/query/intent.js";
import type { FileSignal } from "../retrieve/signals.js";
import { pathPostings } from "../snapshot/path-index.js";

const NOT_CODE = /^(text|json|yaml|toml|xml|ini|html|css|scss|less|cmake|makefile|dockerfile|latex|batch)$/;
const TOOLING = /^(scripts?|tools?|build|dist|ci|contrib|\.[^/]+)\//;
const DECLARATIONS = /\.(d\.[cm]?ts|pyi)$/;
const COMMENT_LINE = /^\s*(\/\/|\/?\*|#(?![a-z[])|--|>>>)/;

/** Files by the signals that their paths give them, and by `asked-TYPE` for those that are not code. */
const BY_KIND = pathPostings("prior signals", (path) => {
  const [role, isNotCode] = [roleOf(path), NOT_CODE.test(languageOf(path))];
  const keys = role === "doc" || isNotCode ? [`asked-${chunkTypeOf(path, {})}`] : [];
  if (role !== "source") return [...keys, role === "data" ? "not-code" : role];
  if (isNotCode) keys.push("not-code");
  if (TOOLING.test(ownPath(path))) keys.push("tooling");
  if (DECLARATIONS.test(path)) keys.push("declarations");
  return keys;
});

/** What each file's path says of its kind. The targets' tests and documents must have been measured. */
export function measurePaths(findings: Findings, { wantsTests, wantsDocs, asksFor }: Intent): void {
  const filesWith = (signal: FileSignal): Int32Array => findings.table.paths.filesWith(BY_KIND, signal);
  for (const signal of ["not-code", "tooling", "declarations"] as const)
    findings.setFlags(signal, filesWith(signal));
  if (asksFor) findings.setFlags(`asked-${asksFor}`, filesWith(`asked-${asksFor}`));

  for (const [role, kind, isWanted] of [
    ["test", "test", wantsTests],
    ["doc", "doc", wantsDocs],
    ["example", "doc", wantsDocs],
  ] as const) {
    // The test and the document of a target are wanted, whatever the query's words.
    const [ids, ofTarget] = [filesWith(role), findings.columns.get(`target-${kind}`)];
    const markIfWanted = (id: number): boolean => {
      const value = isWanted ? 1 : (ofTarget?.at(id) ?? 0);
      findings.measureAt(`wanted-${kind}`, id, value);
      return value > 0;
    };
    findings.setFlags(role, isWanted || ofTarget ? ids.filter((id) => !markIfWanted(id)) : ids);
  }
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
