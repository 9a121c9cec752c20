import type { Settings } from "../../config/settings-schema.js";
import { RepobriefError } from "../../core/errors.js";
import { tokenizerOfModel } from "../../tokens/model-names.js";
import type { TokenizerName } from "../../tokens/names.js";

/** Returns the tokenizer that a request names, directly or by its model, or else the tokenizer in the settings. */
export function tokenizerFor(
  { model, tokenizer }: { model?: string; tokenizer?: TokenizerName },
  settings: Settings,
): TokenizerName {
  const ofModel = model === undefined ? undefined : tokenizerOfModel(model);
  if (ofModel && tokenizer && ofModel !== tokenizer) {
    const message = `The model ${JSON.stringify(model)} is counted with ${ofModel}, but the tokenizer is ${tokenizer}.`;
    throw new RepobriefError("invalid_request", message, "Give the model or the tokenizer, not both.");
  }
  return ofModel ?? tokenizer ?? settings.output.tokenizer;
}
