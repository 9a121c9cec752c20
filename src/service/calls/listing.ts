import { loadSettings } from "../../config/settings.js";
import type { Warned } from "../../core/notice.js";
import { fitListing, type Listing } from "../../queries/search/listing.js";
import type { Count } from "../../text/truncation.js";
import { loadTokenizer } from "../../tokens/tokenizer.js";
import type { Parsed } from "../requests.js";
import { tokenizerFor } from "./tokenizer-choice.js";

export { listMatches, listResults } from "../../queries/search/listing.js";

/** Adds `text` to a finished reply, whose paths already start at the caller's folder. */
export async function withListing<Reply extends Warned>(
  reply: Reply,
  listing: Listing,
  request: Pick<Parsed<"search">, "textBudget" | "model" | "tokenizer">,
  settingsFile: string,
): Promise<Reply & { text: string }> {
  const loadCount = async (): Promise<Count> => {
    // Only the user's own settings can name a model. The reply has their warnings already.
    const settings = loadSettings(undefined, settingsFile, () => undefined);
    return (await loadTokenizer(tokenizerFor(request, settings))).count;
  };
  const { textBudget: budget = Number.POSITIVE_INFINITY } = request;
  return { ...reply, ...(await fitListing(listing, reply, { budget, loadCount })) };
}
