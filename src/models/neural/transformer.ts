import type { Run } from "../../core/run.js";
import type { ModelFiles } from "../files/model-files.js";
import { readTokenizer } from "../files/tokenizer-file.js";
import { type Embedded, type Embedder, normalise, type Reranker } from "../model.js";
import { type ModelConfig, readModelConfig, readPooling, readSentenceConfig } from "./model-config.js";
import { findWeights, Network } from "./network.js";
import { firstTokens, Template } from "./sequences.js";

const DEFAULT_MAX_TOKENS = 256;
const QUERY_TOKENS = 64;
/** This many texts take a second or two, so an interruption loses little work. */
const TEXTS_PER_DELIVERY = 8;

/** An embedder that runs a BERT-style model on this machine. */
export async function loadTransformer(
  files: ModelFiles,
  prefixes: { queryPrefix: string; documentPrefix: string },
  run: Run,
): Promise<Embedder> {
  const config = await readModelConfig(files, run);
  const sentences = await readSentenceConfig(files, run);
  const pooling = await readPooling(files, run);
  const tokenizer = await readTokenizer(files, run);
  const template = new Template(tokenizer, 1);
  const room = roomFor(sentences.max_seq_length ?? DEFAULT_MAX_TOKENS, config, template);
  const network = new Network(files, await findWeights(files, config, run), pooling);
  await network.start(template.fill([0]), run);

  const embed = async (text: string, run: Run): Promise<Float32Array> => {
    const tokens = firstTokens(tokenizer, sentences.do_lower_case ? text.toLowerCase() : text, room);
    return normalise(await network.infer(template.fill(tokens), run));
  };
  return {
    kind: "neural",
    embedQuery: (text, run) => embed(prefixes.queryPrefix + text, run),
    async embedAll(texts, run, take): Promise<void> {
      const done: Embedded[] = [];
      for (const [index, text] of texts.entries()) {
        done.push({ index, vector: await embed(prefixes.documentPrefix + text, run) });
        if (done.length === TEXTS_PER_DELIVERY || index === texts.length - 1) await take(done.splice(0));
      }
    },
    close: () => network.close(),
  };
}

/** A reranker that runs a BERT-style classifier on this machine, over the query and each text together. */
export async function loadCrossEncoder(files: ModelFiles, run: Run): Promise<Reranker> {
  const config = await readModelConfig(files, run);
  const tokenizer = await readTokenizer(files, run);
  const template = new Template(tokenizer, 2);
  const room = roomFor(DEFAULT_MAX_TOKENS, config, template);
  const network = new Network(files, await findWeights(files, config, run), "score");
  await network.start(template.fill([0], [0]), run);

  return {
    async score(query, texts, run): Promise<number[]> {
      const queryTokens = firstTokens(tokenizer, query, Math.min(QUERY_TOKENS, Math.floor(room / 2)));
      const scores: number[] = [];
      for (const text of texts) {
        const pair = template.fill(queryTokens, firstTokens(tokenizer, text, room - queryTokens.length));
        scores.push(...(await network.infer(pair, run)));
      }
      return scores;
    },
    close: () => network.close(),
  };
}

/** How many tokens of text fit in a sequence. */
function roomFor(limit: number, config: ModelConfig, template: Template): number {
  return Math.max(0, Math.min(limit, config.max_position_embeddings ?? limit) - template.specialTokens);
}
