import { isSameModel, ModelError } from "../models/model.js";
import { encodeVector, Vectors, widthOf } from "../snapshot/vectors/codec.js";
import type { Head } from "./heads.js";
import type { Model } from "./vectors.js";

/** Whether a repository's vectors carry this remote model's name but were made by a different model. */
export function isOfOtherModel({ probe }: Head, model: Model): boolean {
  if (!model.probe || probe?.model !== model.id) return false;
  const bytes = Buffer.from(probe.vector, "base64");
  return !isSameModel(new Vectors(bytes, bytes.length - widthOf(0)).total(), model.probe);
}

/** Returns the probe to store in the head after `last`. Throws if the push would mix the vectors of two models. */
export function nextProbe(last: Head | undefined, model: Model | undefined): Head["probe"] {
  if (!model) return last?.probe;
  if (last && isOfOtherModel(last, model))
    throw new ModelError(
      `The model behind the name ${model.name} is not the one that made the vectors of ${last.name}, so nothing was pushed.`,
      "If you have changed the model, push with --force.",
    );
  if (last?.probe?.model === model.id) return last.probe;
  return (
    model.probe && { model: model.id, vector: Buffer.from(encodeVector(model.probe)).toString("base64") }
  );
}
