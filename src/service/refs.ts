import { toTarget } from "../config/real-path.js";
import { RepobriefError } from "../core/errors.js";
import { findReferences, type References } from "../queries/refs/refs.js";
import type { RequestContext } from "./request-context.js";
import type { Parsed } from "./requests.js";

export async function getReferences(context: RequestContext, request: Parsed<"refs">): Promise<References> {
  const { uses = false, tests = false, secrets = context.settings.output.secrets } = request;
  if (uses && tests) {
    const hint = "Leave out one of the two.";
    throw new RepobriefError(
      "invalid_request",
      "Tests are among a target's users, so tests and uses do not go together.",
      hint,
    );
  }
  // A test can break however far it is from the change.
  const { depth = tests ? Number.POSITIVE_INFINITY : 1 } = request;
  const target = toTarget(context.root, request.target);
  const { corpus } = await context.corpus(request);
  return findReferences(corpus, { target, uses, tests, depth, secrets }, context.run);
}
