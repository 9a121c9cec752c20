import { chunkTypeOf } from "../core/chunk-type.js";
import { sum } from "../core/collections.js";
import type { CorpusFile } from "../core/corpus.js";
import { type FileRole, roleOf } from "../core/file-role.js";
import type { Findings } from "../retrieve/findings.js";
import type { Page } from "../retrieve/page.js";
import type { Intent } from "../retrieve/query/intent.js";
import type { FileSignal } from "../retrieve/signals.js";

const NOT_CODE = /^(text|json|yaml|toml|xml|ini|html|css|scss|less|cmake|makefile|dockerfile|latex|batch)$/;
const TOOLING = /^(scripts?|tools?|build|dist|ci|contrib|\.[^/]+)\//;
const DECLARATIONS = /\.(d\.[cm]?ts|pyi)$/;
const COMMENT_LINE = /^\s*(\/\/|\/?\*|#(?![a-z[])|--|>>>)/;

type Wishes = Pick<Intent, "wantsTests" | "wantsDocs" | "asksFor">;

/** What a file's path says. */
export function measurePath(findings: Findings, { path, language }: CorpusFile, intent: Wishes): void {
  const role = roleOf(path);
  const roleSignal = signalOfRole(role, intent);
  if (roleSignal) findings.measure(roleSignal, path, 1);
  if (
    intent.asksFor &&
    chunkTypeOf(path, {}) === intent.asksFor &&
    (role === "doc" || NOT_CODE.test(language))
  )
    findings.measure(`asked-${intent.asksFor}`, path, 1);
  if (role !== "source") return;
  findings.measure("not-code", path, Number(NOT_CODE.test(language)));
  findings.measure("tooling", path, Number(TOOLING.test(path)));
  findings.measure("declarations", path, Number(DECLARATIONS.test(path)));
}

function signalOfRole(role: FileRole, { wantsTests, wantsDocs }: Wishes): FileSignal | undefined {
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

  let isInDocstring = false;
  let comments = 0;
  for (const chunk of outline.chunks) {
    const text = lines.slice(chunk);
    const all = text.split("\n");
    const commented = all.filter((line) => {
      if (line.includes('"""') && line.split('"""').length === 2) isInDocstring = !isInDocstring;
      return isInDocstring || COMMENT_LINE.test(line);
    });
    comments += commented.length;
    page.measure("chunk-comment", chunk, commented.length / all.length);
    page.measure("chunk-size", chunk, Math.log1p(text.length / 100) / 3);
    page.measure("chunk-test", chunk, Number(chunk.type === "test"));
  }
  findings.measure("commented", file.path, comments / lines.all.endLine);
}
