import type { CorpusFile } from "../../core/files.js";
import { type Embedder, isSameModel, ModelError } from "../../models/model.js";
import { encodeVector, Vectors } from "../../snapshot/vectors/codec.js";
import type { Space } from "../../snapshot/vectors/vector-segment.js";
import { textKey, type VectorSize } from "../../store/text-vectors.js";
import { chunkTexts } from "./chunk-texts.js";
import type { VectorContext } from "./context.js";
import { knownSpace, spaceId } from "./coverage.js";

// A server can put another model behind the same name. To detect that, each space of remote vectors stores the vector
// of a fixed text, the probe. Each model that has had the name gets its own space.

/** The probe's vector is cached under the empty text, which is never embedded for a chunk. */
const PROBE_KEY = "";

/** The model that answers is not the one that made the stored vectors. */
export class ChangedModelError extends ModelError {
  constructor(model: string, given: number, stored: number) {
    super(
      given === stored
        ? `The model behind the name ${model} is not the one that made the stored vectors.`
        : `${model} gave a vector of ${given} dimensions, and those that are stored have ${stored}.`,
      "If you have changed the model, run `repobrief index --force`.",
    );
  }
}

/** Throws unless a remote model is still the one that made the stored vectors. */
export async function checkModel(
  context: VectorContext,
  embedder: Embedder,
  isUrgent: boolean,
): Promise<void> {
  const space = knownSpace(context);
  const probe = space && (await embedder.probe?.(context.run, isUrgent));
  if (!probe) return;
  if (!agrees(context, space, probe))
    throw new ChangedModelError(context.choice.name, probe.length, space.dimensions);
  await keepProbe(context, space, probe);
}

/**
 * Selects the space that matches the remote model now answering. A new model means paying for every vector again, so it
 * requires `force`.
 */
export async function chooseSpace(
  context: VectorContext,
  embedder: Embedder,
  files: readonly CorpusFile[],
  force: boolean,
): Promise<void> {
  const { store, choice, run } = context;
  const probe = await embedder.probe?.(run, false);
  if (!probe) return;
  const notes = store.notes.vectors(choice.name);
  const use = async (space: Space): Promise<void> => {
    await keepProbe(context, space, probe);
    store.notes.saveVectors(choice.name, { space: space.embedder, isApproved: undefined });
  };
  const spaces = spacesOf(context);
  const candidates = spaces
    .toReversed()
    .sort((a, b) => Number(b.embedder === notes.space) - Number(a.embedder === notes.space));
  for (const space of candidates.filter((each) => agrees(context, each, probe))) {
    // Release 1.0.0 kept no probe, so only one of its own vectors can show which model made them.
    const isInDoubt = force || notes.isApproved || !keptVector(context, space, PROBE_KEY);
    if (!isInDoubt || (await sampleAgrees(context, embedder, space, files))) return use(space);
  }
  const [last] = candidates;
  if (last?.isSettled && !force) throw new ChangedModelError(choice.name, probe.length, last.dimensions);
  const space = { embedder: spaceId(context, spaces.length), dimensions: probe.length };
  await store.saveVectorSize("user", space.embedder, { dimensions: probe.length, isSettled: false });
  await use(space);
}

/** The spaces of the models that have had this name, oldest first. */
function spacesOf(context: VectorContext): (Space & VectorSize)[] {
  const spaces: (Space & VectorSize)[] = [];
  for (;;) {
    const embedder = spaceId(context, spaces.length);
    const size = context.store.vectorSize("user", embedder);
    if (!size) return spaces;
    spaces.push({ embedder, ...size });
  }
}

/** Whether a probe matches a space. Without a stored probe, only the dimensions can be compared. */
function agrees(context: VectorContext, space: Space, probe: Float32Array): boolean {
  const kept = keptVector(context, space, PROBE_KEY);
  return kept ? isSameModel(kept, probe) : space.dimensions === probe.length;
}

/** Embeds one short chunk again and compares it with its cached vector. It is true if there is none to compare. */
async function sampleAgrees(
  context: VectorContext,
  embedder: Embedder,
  space: Space,
  files: readonly CorpusFile[],
): Promise<boolean> {
  const { view, run } = context;
  for await (const batch of chunkTexts(context, view.sourcesAt(view.distinct(files)))) {
    for (const text of batch.flatMap(({ texts }) => texts).sort((a, b) => a.length - b.length)) {
      const kept = text !== PROBE_KEY && keptVector(context, space, text);
      if (!kept) continue;
      let isSame = true;
      await embedder.embedAll([text], run, async ([result]) => {
        if (result && "vector" in result) isSame = isSameModel(kept, result.vector);
      });
      return isSame;
    }
  }
  return true;
}

function keptVector({ store }: VectorContext, space: Space, text: string): Float32Array | undefined {
  const data = store.keptVector("user", textKey(space, text));
  return data && new Vectors(data, space.dimensions).total();
}

/** Stores the probe unless there is one already, so that a model cannot drift away in small steps. */
async function keepProbe(context: VectorContext, space: Space, probe: Float32Array): Promise<void> {
  if (keptVector(context, space, PROBE_KEY)) return;
  const key = new Uint8Array(textKey(space, PROBE_KEY));
  await context.store.keepVectors("user", [{ key, data: encodeVector(probe) }]);
}
