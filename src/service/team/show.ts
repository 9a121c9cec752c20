import type { Settings } from "../../config/settings-schema.js";
import { required } from "../../core/collections.js";
import { RepobriefError } from "../../core/errors.js";
import { findPath } from "../../core/lists.js";
import { byCommand, type Warned } from "../../core/notice.js";
import { stemOf } from "../../core/paths.js";
import { splitTeamPath } from "../../core/team-paths.js";
import { grammarOf } from "../../outline/languages.js";
import { namesIn } from "../../pack/select/notations.js";
import { splitPart } from "../../pack/select/parts.js";
import { isRoute } from "../../pack/select/routes.js";
import { resolveTarget } from "../../pack/select/targets.js";
import { type AmbiguousTarget, type Excerpt, readTarget } from "../../queries/show/read.js";
import type { Shown } from "../../queries/show/show.js";
import { readEach } from "../../queries/show/targets.js";
import { SecretGuard } from "../../secrets/guard.js";
import { Symbols } from "../../snapshot/symbols.js";
import type { Head } from "../../team/heads.js";
import { listSome } from "../../text/wording.js";
import { finishShow, secretsOf } from "../calls/show.js";
import type { Parsed } from "../requests.js";
import { askTeam } from "./open.js";
import type { TeamCall, TeamQueryContext } from "./query-context.js";

/** A whole entry from `show`, such as `Cart.add acme/shop:/src/cart.ts:12`, means its location. */
const NAME_BEFORE_PLACE = /^\S+ (?=[^\s:]+:\/(?!\/).*:\d+(-\d+)?$)/;

export async function showTeam(call: TeamCall, request: Parsed<"show">): Promise<Shown & Warned> {
  let settings: Settings | undefined;
  const read = async (target: string): Promise<(Excerpt | AmbiguousTarget)[]> => {
    const asked = { ...request, ...(await questionFor(call, request, target)), breadth: 1 };
    return askTeam(call, asked, (context) => {
      ({ settings } = context);
      const guard = new SecretGuard(secretsOf(request, settings));
      return readTarget(context.corpus, pathIn(context) ?? target, guard, call.run).catch(
        (error: unknown) => {
          throw isRoute(target) ? explainMissingRoute(error, context.corpus.snapshot.heads) : error;
        },
      );
    });
  };
  const targets = request.targets.map((each) => each.replace(NAME_BEFORE_PLACE, ""));
  const items = await readEach(targets, read, call.run);
  const shown = await finishShow(items, request, required(settings, "the settings"), call.run);
  return { ...shown, ...call.run.warned };
}

/** Returns the named file or part as a path in the team index. */
function pathIn(context: TeamQueryContext): string | undefined {
  return context.packRequest({}).selection.targets[0];
}

/** Only the cluster's candidates are linked, so a target is turned into a question about its callers. */
async function questionFor(
  call: TeamCall,
  request: Parsed<"show">,
  target: string,
): Promise<{ task: string; files?: string[]; repos?: string[] }> {
  if (isRoute(target)) return { task: target };
  const [{ path } = { path: target }] = splitPart(target);
  if (!splitTeamPath(target) && grammarOf(path) === undefined)
    return { task: `callers of ${namesIn(target).at(-1)}` };
  return askTeam(call, { ...request, files: [target], breadth: 1 }, async (context) => {
    const named = required(pathIn(context), "the target");
    const { repo } = required(splitTeamPath(named), "its repository");
    // Links never cross repositories, so only the target's repository is read.
    return { task: `callers of ${await nameAt(context, named)}`, files: [named], repos: [repo] };
  });
}

/** Returns the name by which other files refer to a file or a part of a file. */
async function nameAt({ corpus }: TeamQueryContext, target: string): Promise<string> {
  const found = await resolveTarget(corpus, target);
  if (found.kind !== "file") return stemOf(target);
  const [{ path }, [lines] = []] = [found.file, found.parts];
  if (!lines) return stemOf(path);
  const symbols = new Symbols(corpus, { get: (each) => findPath(corpus.snapshot.files, each) });
  await symbols.load([path]);
  return found.symbol ?? symbols.nameOf(symbols.around(path, lines.startLine)) ?? stemOf(path);
}

/**
 * Explains that a route is missing because release 1.0.0 stored no routes. Its heads are recognised by having no
 * `ancestors`.
 */
function explainMissingRoute(error: unknown, heads: readonly Head[]): unknown {
  const older = heads.filter(({ ancestors }) => !ancestors).map(({ name }) => name);
  if (
    !(error instanceof RepobriefError) ||
    !/^(symbol_not_found|path_outside_workspace)$/.test(error.code) ||
    older.length === 0
  )
    return error;
  const hint = `The routes of ${listSome(older, 5)} are not known until the next \`team push\`, since release 1.0.0 stored none.`;
  const remedy = byCommand("Find the handler with `grep --team`.");
  return new RepobriefError(error.code, error.message, hint, { cause: error, remedy });
}
