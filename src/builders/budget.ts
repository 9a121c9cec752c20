import { sum } from "../core/collections.js";
import { cutToTokens, proportionalShares } from "../text/truncation.js";
import { formatNumber } from "../text/wording.js";
import { checkCount, checkText } from "./checks.js";
import {
  estimateTokens,
  type TokenOptions,
  type Truncation,
  type WithMetadata,
  withMetadata,
} from "./metadata.js";

export const DEFAULT_BUDGET = 32_000;
const MIN_TOKENS = 100;

/** Cuts the sections in proportion to their sizes, so that their tokens add up to at most `budget`. */
export function fitToBudget<Name extends string>(
  sections: Readonly<Record<Name, string>>,
  budget: number = DEFAULT_BUDGET,
  { tokenizer = estimateTokens }: TokenOptions = {},
): WithMetadata<Record<Name, string>> {
  checkCount("budget", budget);
  const entries = Object.entries<string>(sections).filter(([name]) => name !== "_metadata");
  for (const [name, text] of entries) checkText(name, text);
  const sizes = entries.map(([, text]) => tokenizer(text));
  const shares = proportionalShares(sizes, budget, MIN_TOKENS);
  const truncations: Truncation[] = [];
  // Tokens that one cut cannot use, for example because a character takes several, go to the next section.
  let spare = 0;
  const fitted = entries.map(([section, text], at): [string, string] => {
    const [size, share] = [sizes[at] as number, (shares[at] as number) + spare];
    const kept = size <= share ? text : cutToTokens(text, share, tokenizer, Math.min(share, MIN_TOKENS));
    const cost = kept === text ? size : tokenizer(kept);
    spare = share - cost;
    if (kept !== text)
      truncations.push({
        section,
        reason: `over the budget: ${formatNumber(cost)} of ${formatNumber(size)} tokens kept`,
      });
    return [section, kept];
  });
  const estimatedTokens = sum(fitted, ([, text]) => tokenizer(text));
  return withMetadata(Object.fromEntries(fitted) as Record<Name, string>, { estimatedTokens, truncations });
}
