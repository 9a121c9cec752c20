import { getOrCreate, groupBy } from "../../core/collections.js";
import type { Skip } from "../../core/files.js";
import { findPath } from "../../core/lists.js";
import { byCommand } from "../../core/notice.js";
import { qualifiedName, type SymbolKind } from "../../core/outline.js";
import { byPath } from "../../core/paths.js";
import type { Run } from "../../core/run.js";
import { type Confidence, keyOf, type Mention, type Place } from "../../graph/graph.js";
import { MAX_CANDIDATES } from "../../graph/guesses.js";
import { symbolsOf, type Unit } from "../../graph/unit.js";
import { type SecretFinding, SecretGuard, type SecretMode } from "../../secrets/guard.js";
import { findSecrets, type SecretMatch } from "../../secrets/secrets.js";
import type { Corpus } from "../../snapshot/corpus.js";
import { type FileLookup, Symbols } from "../../snapshot/symbols.js";
import { encodingWarnings } from "../../text/encodings.js";
import { Lines, shorten } from "../../text/lines.js";
import { plural } from "../../text/wording.js";
import { declaringLine, INHERITS } from "./declarations.js";
import { reach, type Step } from "./reach.js";
import { isRunnable, type RelatedFile, relatedFiles } from "./related.js";
import { findSubjects } from "./subjects.js";
import { findUnlinked, type TextCounts, type TextMatch } from "./unlinked.js";

export interface RefsRequest {
  target: string;
  uses: boolean;
  tests: boolean;
  depth: number;
  /** Lifts the limits on text matches and on tests. */
  all: boolean;
  secrets: SecretMode;
}

export interface Definition {
  path: string;
  line: number;
  kind: SymbolKind | "file";
  /** With its owner. Absent for a file. */
  name?: string;
  signature?: string;
}

/** A mention or, with `uses`, the definition of what is mentioned. */
export interface Reference {
  path: string;
  line: number;
  kind: Mention["kind"] | TextMatch["kind"];
  /** `text` says that the name occurs there, and could not be linked. These come last, the likeliest first. */
  confidence: Confidence | "text";
  /** 1 for the target's own, 2 for theirs, and so on. */
  depth: number;
  /** What mentions what, each as `path` or `path#Name`. */
  from: string;
  to: string;
  /** The member of an interface or a base class that the code names, where `to` implements it. */
  through?: string;
  /** The line of code or, with `uses`, the signature. */
  text: string;
}

export interface References {
  /** Whether the name has several meanings. `definitions` then lists the candidates. */
  ambiguous: boolean;
  definitions: Definition[];
  references: Reference[];
  /** The lines and files that have the name, or may have it, and are not among the references. */
  unlisted: TextCounts;
  /** The most specific first. */
  tests: RelatedFile[];
  /** Further tests that may reach the target. */
  moreTests: number;
  docs: RelatedFile[];
  skipped: Skip[];
  secrets: SecretFinding[];
}

const MAX_TEXT = 160;
/** Past so many mentions a walk has reached the hubs, and the tests beyond those are about something else. */
const MAX_STEPS_TO_TESTS = 2000;
const MAX_TEXT_MATCHES = { any: 20, tests: 100 };

/** Who uses a symbol or a file, or what it uses. */
export async function findReferences(corpus: Corpus, request: RefsRequest, run: Run): Promise<References> {
  const guard = new SecretGuard(request.secrets);
  const all = await corpus.files();
  const files: FileLookup = { get: (path) => findPath(all, path) };
  const symbols = new Symbols(corpus, files);
  const graph = await corpus.graph();
  const { subjects, isAmbiguous } = await findSubjects(request.target, { corpus, graph, symbols });
  const followed = isAmbiguous && subjects.length > MAX_CANDIDATES ? [] : subjects;
  const start = followed.flatMap(({ places }) => places);
  const maxSteps = request.tests && !request.all ? MAX_STEPS_TO_TESTS : undefined;
  const options = { maxDepth: request.depth, isForward: request.uses, maxSteps };
  const { steps, unplaced, isCut } = await reach(
    isAmbiguous ? followed.map(({ places }) => places) : [start],
    { graph, symbols },
    options,
  );
  if (isCut)
    run.warn({
      code: "partly_searched",
      message: `The way to the tests was followed for ${plural(steps.at(-1)?.depth ?? 1, "step")} only, since so much uses the target.`,
      remedy: byCommand("--all goes on."),
    });
  if (unplaced > 0)
    run.warn(
      `Not linked: ${plural(unplaced, "mention")} by name alone, where over ${MAX_CANDIDATES} symbols could be meant.`,
    );

  const { matches, ...unlisted } = await findUnlinked(
    request.uses ? [] : followed.map(({ place }) => place),
    steps,
    { corpus, graph, symbols, run },
    request.all ? Number.POSITIVE_INFINITY : MAX_TEXT_MATCHES[request.tests ? "tests" : "any"],
    (file) => !request.tests || isRunnable(file, graph),
  );
  const asText = matches.flatMap(({ kind, within }) => (kind === "comment" ? [] : within));
  const related = request.uses
    ? { tests: [], worthRunning: 0, docs: [] }
    : relatedFiles(start, steps, { files, graph, symbols }, request.tests, asText);
  const tests = request.all ? related.tests : related.tests.slice(0, related.worthRunning);
  const testPaths = new Set(tests.map(({ path }) => path));
  const isShown = ({ within }: { within: Place }): boolean => !request.tests || testPaths.has(within.path);
  const linked = request.uses ? describeUses(steps, symbols) : describeUsers(steps.filter(isShown), symbols);
  const references = [...linked, ...matches.filter(isShown).map((match) => describeMatch(match, symbols))];
  const definitions = subjects.flatMap(({ place }) => definitionsAt(place, symbols));

  for (const [path, inside] of groupBy(request.uses ? [] : references, (each) => each.path)) {
    await run.pause();
    quoteLines(inside, symbols.unit(path), await corpus.text({ repo: "", path }), guard);
  }
  const clean = async (text: string, { path, line }: { path: string; line: number }): Promise<string> => {
    const read = (): Promise<string> => corpus.text({ repo: "", path });
    await guard.checkExcerpt(path, text, { startLine: line, endLine: Number.POSITIVE_INFINITY }, read);
    return guard.cleanExcerpt(text, read);
  };
  for (const each of request.uses ? references : []) each.text = await clean(each.text, each);
  const labels = new Map<string, string>();
  const cleanLabel = (label: string): string => getOrCreate(labels, label, () => guard.clean(label));
  for (const each of references) {
    [each.from, each.to] = [cleanLabel(each.from), cleanLabel(each.to)];
    if (each.through) each.through = cleanLabel(each.through);
  }
  for (const each of definitions) {
    each.signature &&= await clean(each.signature, each);
    each.name &&= guard.clean(each.name);
  }
  const quoted = [...definitions, ...references].flatMap(({ path }) => files.get(path) ?? []);
  for (const warning of encodingWarnings(quoted, run)) run.warn(warning);
  return {
    ambiguous: isAmbiguous,
    definitions,
    references: [
      ...linked.sort((a, b) => a.depth - b.depth || byPath(a, b) || a.line - b.line),
      ...references.slice(linked.length),
    ],
    unlisted,
    tests,
    moreTests: related.tests.length - tests.length,
    docs: related.docs,
    skipped: [...(await corpus.skipped())],
    secrets: guard.report(run),
  };
}

function definitionsAt(place: Place, symbols: Symbols): Definition[] {
  const { path } = place;
  if (place.symbol === undefined) return [{ path, line: 1, kind: "file" }];
  return symbols.allAt(place).map((each) => ({
    path,
    line: each.line,
    kind: each.kind,
    name: qualifiedName(each),
    signature: each.signature,
  }));
}

function describe(
  { kind, confidence, depth, within, target, through }: Step,
  symbols: Symbols,
): Omit<Reference, "path" | "line" | "text"> {
  const [from, to] = [labelOf(within, symbols), labelOf(target, symbols)];
  return { kind, confidence, depth, from, to, ...(through && { through: labelOf(through, symbols) }) };
}

function describeMatch({ line, kind, within, target }: TextMatch, symbols: Symbols): Reference {
  const [from, to] = [labelOf(within, symbols), labelOf(target, symbols)];
  return { path: within.path, line, kind, confidence: "text", depth: 1, from, to, text: "" };
}

function labelOf(place: Place, symbols: Symbols): string {
  const name = symbols.nameOf(place);
  return name === undefined ? place.path : `${place.path}#${name}`;
}

/** An import of a file and of names from it is given once, by the names. */
function withoutCoveredImports(steps: readonly Step[]): Step[] {
  const siteOf = ({ within, line, target }: Step): string => `${line} ${within.path}\0${target.path}`;
  const covered = new Set(steps.filter(({ target }) => target.symbol !== undefined).map(siteOf));
  return steps.filter((step) => step.target.symbol !== undefined || !covered.has(siteOf(step)));
}

function describeUsers(steps: readonly Step[], symbols: Symbols): Reference[] {
  return withoutCoveredImports(steps).map((step) => ({
    path: step.within.path,
    line: step.line,
    ...describe(step, symbols),
    text: "",
  }));
}

/** One for each thing that is used, by its most informative mention. */
function describeUses(steps: readonly Step[], symbols: Symbols): Reference[] {
  const rank = ({ depth, confidence, kind }: Step): number =>
    4 * depth + 2 * Number(confidence === "guessed") + Number(kind === "import");
  const byTarget = groupBy(withoutCoveredImports(steps), ({ target }) => keyOf(target));
  return Array.from(byTarget.values(), (group) => {
    const step = group.reduce((best, each) => (rank(each) < rank(best) ? each : best));
    const { line = 1, signature = "" } = symbols.at(step.target) ?? {};
    return { path: step.target.path, line, ...describe(step, symbols), text: signature };
  });
}

/** A file is scanned for secrets once for as long as its unit is kept. */
const knownSecrets = new WeakMap<Unit, SecretMatch[]>();

function quoteLines(references: readonly Reference[], unit: Unit, text: string, guard: SecretGuard): void {
  const secrets = knownSecrets.get(unit) ?? findSecrets(text);
  knownSecrets.set(unit, secrets);
  const lines = new Lines(secrets.length > 0 ? guard.clean(text) : text);
  const textAt = (line: number): string => lines.slice({ startLine: line, endLine: line }).trim();
  for (const each of references) {
    if (each.kind === "import") each.line = lineOfName(each, textAt);
    // A symbol that inherits is known by its first line, which may be an annotation's.
    const heir = INHERITS.test(each.kind) && unit.entities.get(each.from.slice(unit.path.length + 1));
    const symbol = heir && symbolsOf(heir).find(({ line }) => line === each.line);
    if (symbol) each.line = declaringLine(symbol, lines);
    each.text = shorten(textAt(each.line), MAX_TEXT);
  }
  const ranges = references.map(({ line }) => ({ startLine: line, endLine: line }));
  guard.checkFound(unit.path, secrets, ranges);
}

/** An import is known by its first line, and may list its names on those below. */
function lineOfName({ line: first, to }: Reference, textAt: (line: number) => string): number {
  const name = to.split(/[#.]/).at(-1) ?? "";
  for (let line = first; ; line++) {
    const text = textAt(line);
    if (text.split(/[^\p{L}\p{N}_$]+/u).includes(name)) return line;
    if (!/[{(,]$/.test(text)) return first;
  }
}
