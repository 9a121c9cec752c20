import { RepobriefError } from "../core/errors.js";
import { formatNumber, plural } from "../text/wording.js";

/**
 * Calls `draft` with `room` tokens to spend, and again with fewer until the rendered text fits. The costs of
 * the pieces do not quite add up to the cost of the whole, so only the final count can be trusted. With no
 * room, a draft must cost exactly `least`.
 */
export async function fitToBudget<Draft extends { tokens: number }>(
  budget: number,
  least: number,
  draft: (room: number) => Promise<Draft>,
): Promise<Draft> {
  if (least > budget) {
    const message = `A budget of ${plural(budget, "token")} is too small: the minimum is ${formatNumber(least)}.`;
    throw new RepobriefError(
      "budget_too_small",
      message,
      "Raise the budget. Code needs a few hundred tokens more.",
    );
  }
  for (let room = budget - least, attempt = 0; ; attempt++) {
    const result = await draft(room);
    if (result.tokens <= budget) return result;
    if (room === 0) throw new Error("Internal error: an empty draft exceeds the budget.");
    const excess = (result.tokens - budget) * 1.5 ** Math.max(0, attempt - 2);
    room = Math.max(0, room - Math.ceil(Math.min(excess, room / 2)));
  }
}
