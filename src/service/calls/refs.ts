import { RepobriefError } from "../../core/errors.js";
import { findReferences, type References } from "../../queries/refs/refs.js";
import type { RequestContext } from "../request-context.js";
import type { Parsed } from "../requests.js";
import { toGraphTarget } from "./targets.js";

export async function getReferences(context: RequestContext, request: Parsed<"refs">): Promise<References> {
  const { uses = false, tests = false, all = false, secrets = context.settings.output.secrets } = request;
  if (uses && tests) {
    const hint = "Leave out one of the two.";
    throw new RepobriefError(
      "invalid_request",
      "Tests are among a target's users, so tests and uses do not go together.",
      hint,
    );
  }
  // A test can break however far it is from the change, so tests are followed to any depth.
  const { depth = tests ? Number.POSITIVE_INFINITY : 1 } = request;
  const target = toGraphTarget(context.root, request.target);
  const { corpus } = await context.corpus(request);
  return findReferences(corpus, { target, uses, tests, depth, all, secrets }, context.run);
}
