import type { FromFolder } from "../../core/current-folder.js";
import { roleOf } from "../../core/file-role.js";
import type { CorpusFile } from "../../core/files.js";
import { byPath, depthOf } from "../../core/paths.js";
import { teamPath } from "../../core/team-paths.js";
import type { PackFileLoader } from "../plan/pack-file.js";
import type { InclusionRequest, Plan } from "../plan/plan.js";
import { type Heading, isReadable, type Passage, passagesOf } from "./prose.js";

const README = /^readme(\.(mdx?|markdown|rst|txt|adoc))?$/i;
const ARCHITECTURE_FILE = /(^|\/)(architecture|^design)(\/(readme|index))?\.(mdx?|rst|txt|adoc)$/i;
const ARCHITECTURE_TITLE =
  /\b(architecture|internals|code ?map|how (it|this) works|(project|repo|repository|code|source|directory|folder) (structure|layout|organi[sz]ation))\b|^(design|layout|structure)$/i;
/** Sections about the project's people, upkeep and distribution, not about what it is. */
const ASIDE =
  /sponsor|backer|contribut|licen[cs]e|change ?log|release|available|news|install|compar|benchmark|quick ?start|getting started|download|prerequisite|requirement|contents|links|badge|star history|donat|support|communit|team|thanks|acknowledg|author|conduct|security|building|testing|running tests|screenshot|translation|disclaimer|who.s using|users/i;
const WELCOME = /\b(intro(duction)?|about|overview|features?|goals|why|usage|examples?|hello)\b/i;
const LICENCE_NOTE = /^.{0,40}licensed under/i;
const RULE = /^(-{3,}|\*{3,}|_{3,})\s*$/;

const NAME_LINES = 20;

const SHARES = { introduction: 0.1, architecture: 0.14 };
const MOST_TOKENS = { introduction: 1500, architecture: 5000 };
/** A small budget still has to say what the project is. */
const LEAST_INTRODUCTION = 120;

/** Adds the README's introduction, and the architecture notes from the README or from a separate document. */
export async function addDocuments(
  plan: Plan,
  { loader, corpus }: { loader: PackFileLoader; corpus: FromFolder },
  files: readonly CorpusFile[],
  limit: number,
): Promise<void> {
  const allowance = (part: keyof typeof SHARES): number => Math.min(limit * SHARES[part], MOST_TOKENS[part]);
  const tops = [...new Set(files.map(({ repo }) => repo))].map((repo) => {
    const top = repo ? teamPath(repo, "") : corpus.currentFolder;
    return top ? `${top}/` : "";
  });
  const readmes = tops.flatMap((top) =>
    ["", ".github/", "docs/"]
      .flatMap((folder) =>
        files.filter(
          ({ path }) => path.startsWith(top + folder) && README.test(path.slice(top.length + folder.length)),
        ),
      )
      .slice(0, 1),
  );
  let architecture = allowance("architecture");
  for (const packFile of await loader.withText(readmes)) {
    const inclusion = { packFile, reasons: ["the project's README"] };
    const passages = passagesOf(packFile.lines);
    const isStructural = ({ headings }: Passage): boolean =>
      headings.some(({ title }) => ARCHITECTURE_TITLE.test(title));
    const extra = Math.min((limit * 0.1) / readmes.length, LEAST_INTRODUCTION);
    addPassages(
      plan,
      inclusion,
      introductionOf(passages).filter((each) => !isStructural(each)),
      allowance("introduction") / readmes.length + extra,
    );
    if (passages.length === 0) plan.addSource(inclusion, [packFile.lines.all], plan.used + extra);
    architecture -= addPassages(plan, inclusion, passages.filter(isStructural), architecture);
  }

  const documents = files
    .filter(({ path }) => ARCHITECTURE_FILE.test(path) && roleOf(path) === "doc")
    .sort((a, b) => depthOf(a.path) - depthOf(b.path) || byPath(a, b));
  for (const packFile of await loader.withText(documents.slice(0, 1)))
    addPassages(
      plan,
      { packFile, reasons: ["describes the architecture"] },
      passagesOf(packFile.lines),
      architecture,
    );
}

/** Keeps the passages before the first aside, and later only sections with introductory titles. */
function introductionOf(passages: readonly Passage[]): Passage[] {
  // A heading at the very top is the project's name, whatever its words.
  const name = passages.find(({ headings }) => headings.length > 0)?.headings[0];
  const isAside = (heading: Heading): boolean =>
    (heading !== name || heading.startLine > NAME_LINES) && ASIDE.test(heading.title);
  const introduction: Passage[] = [];
  let ruledOff: Heading[] | undefined;
  let isOver = false;
  for (const passage of passages) {
    const { headings, text } = passage;
    // A horizontal rule ends an announcement above the introduction.
    if (RULE.test(text) && introduction.length === 0) ruledOff = headings;
    if (!isReadable(passage) || LICENCE_NOTE.test(text)) continue;
    if (ruledOff === headings) introduction.push({ ...passage, headings: [] });
    else if (headings.some(isAside)) isOver = introduction.length > 0;
    else if (!isOver || WELCOME.test(headings.at(-1)?.title ?? "")) introduction.push(passage);
  }
  return introduction;
}

/** Adds readable passages from the top, each with its heading, until one does not fit. Returns their cost. */
function addPassages(
  plan: Plan,
  inclusion: InclusionRequest,
  passages: readonly Passage[],
  allowance: number,
): number {
  const start = plan.used;
  const readable = passages.filter(isReadable);
  for (const [index, passage] of readable.entries()) {
    const next = readable[index + 1];
    // A line that introduces a list or an example is useless without it.
    const isLeadIn = /:\**$/.test(passage.text.trimEnd());
    const follows = next?.startLine === passage.endLine + 1;
    if (isLeadIn && !follows && index > 0) continue;
    const ranges = [...passage.headings.slice(-1), passage];
    if (plan.addSource(inclusion, isLeadIn && follows ? [...ranges, next] : ranges, start + allowance))
      continue;
    if (plan.used === start) plan.addLeadingLines(inclusion, passage, start + allowance);
    break;
  }
  if (plan.used > start) plan.documents.add(inclusion.packFile);
  return plan.used - start;
}
