import type { Settings } from "../../config/settings-schema.js";
import type { Run } from "../../core/run.js";
import { type AmbiguousTarget, type Excerpt, readTarget } from "../../queries/show/read.js";
import { renderShown, type Shown } from "../../queries/show/show.js";
import { readEach } from "../../queries/show/targets.js";
import { SecretGuard, type SecretMode } from "../../secrets/guard.js";
import { loadTokenizer } from "../../tokens/tokenizer.js";
import type { RequestContext } from "../request-context.js";
import type { Parsed } from "../requests.js";
import { toGraphTarget } from "./targets.js";
import { tokenizerFor } from "./tokenizer-choice.js";

const DEFAULT_BUDGET = 8000;

export async function show(context: RequestContext, request: Parsed<"show">): Promise<Shown> {
  const { root, run, settings } = context;
  const targets = request.targets.map((target) => toGraphTarget(root, target));
  const { corpus } = await context.corpus(request);
  const items = await readEach(
    targets,
    (target) => readTarget(corpus, target, new SecretGuard(secretsOf(request, settings)), run),
    run,
  );
  return finishShow(items, request, settings, run);
}

export function secretsOf({ secrets }: Parsed<"show">, settings: Settings): SecretMode {
  return secrets ?? settings.output.secrets;
}

export async function finishShow(
  items: readonly (Excerpt | AmbiguousTarget)[],
  request: Parsed<"show">,
  settings: Settings,
  run: Run,
): Promise<Shown> {
  const { maxTokens: budget = DEFAULT_BUDGET, relations = "all" } = request;
  const { count } = await loadTokenizer(tokenizerFor(request, settings));
  const guard = new SecretGuard(secretsOf(request, settings));
  return renderShown(items, { budget, count, guard, relations }, run);
}
