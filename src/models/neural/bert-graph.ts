import { type Tensor, valuesOf } from "../files/tensor.js";
import type { ModelConfig } from "./model-config.js";
import { OnnxGraph } from "./onnx-graph.js";
import { quantise } from "./quantise.js";

/**
 * Says how the model differs from plain BERT, which is all that `bertGraph` can build. Returns undefined if it does
 * not.
 */
export function differenceFromBert(config: ModelConfig): string | undefined {
  const plain = { model_type: "bert", hidden_act: "gelu", position_embedding_type: "absolute" };
  const key = (Object.keys(plain) as (keyof typeof plain)[]).find((each) => config[each] !== plain[each]);
  return key && `its ${key} is ${config[key] ?? "not given"} rather than ${plain[key]}`;
}

/** Builds an ONNX model of BERT with these weights. It takes one sequence at a time, so it needs no attention mask. */
export function bertGraph(
  tensors: Map<string, Tensor>,
  config: ModelConfig,
  output: "last_hidden_state" | "logits",
): Buffer {
  const bert = new Bert(tensors, config);
  const layers = config.num_hidden_layers;
  let states = bert.embeddings();
  for (let layer = 0; layer < layers; layer++) {
    // The classifier reads only the first token, so the last layer skips the other tokens.
    const wanted = output === "logits" && layer === layers - 1 ? bert.firstToken(states) : states;
    states = bert.layer(`encoder.layer.${layer}`, wanted, states);
  }
  return bert.graph.finish(output === "logits" ? bert.classifier(states) : states, output);
}

class Bert {
  readonly graph = new OnnxGraph();

  constructor(
    private readonly tensors: Map<string, Tensor>,
    private readonly config: ModelConfig,
  ) {}

  embeddings(): string {
    const { graph } = this;
    const table = (name: string): string => this.#weights(`embeddings.${name}_embeddings.weight`);
    const ids = graph.input("input_ids");
    const words = graph.node("Gather", [table("word"), ids]);
    const types = graph.node("Gather", [table("token_type"), graph.input("token_type_ids")]);
    const length = graph.node("Shape", [ids], { start: { integer: 1 } });
    const positions = graph.node("Slice", [table("position"), graph.integers([1], [0]), length]);
    return this.#normalisedSum("embeddings", graph.node("Add", [words, positions]), types);
  }

  firstToken(states: string): string {
    return this.graph.node("Gather", [states, this.graph.integers([1], [0])], { axis: { integer: 1 } });
  }

  /** Adds an encoder layer that computes the next states of the `wanted` tokens, which attend to `all` tokens. */
  layer(name: string, wanted: string, all: string): string {
    const query = this.#linear(`${name}.attention.self.query`, wanted);
    const key = this.#linear(`${name}.attention.self.key`, all);
    const value = this.#linear(`${name}.attention.self.value`, all);
    const heads = { num_heads: { integer: this.config.num_attention_heads } };
    const attention = this.graph.fusedNode("MultiHeadAttention", [query, key, value], heads);
    const attended = this.#output(`${name}.attention.output`, attention, wanted);
    const widened = this.graph.fusedNode("Gelu", [this.#linear(`${name}.intermediate.dense`, attended)]);
    return this.#output(`${name}.output`, widened, attended);
  }

  classifier(first: string): string {
    const pooled = this.graph.node("Tanh", [this.#exactLinear("pooler.dense", first)]);
    return this.#exactLinear("classifier", pooled);
  }

  #output(name: string, input: string, residual: string): string {
    return this.#normalisedSum(name, this.#linear(`${name}.dense`, input), residual);
  }

  /** Adds a linear layer with 8-bit weights, which cuts the time in WebAssembly by a third. */
  #linear(name: string, input: string): string {
    const { graph } = this;
    const { matrix, scales, zero } = quantise(this.#tensor(`${name}.weight`));
    const weights = [graph.constant(matrix), graph.floats([scales.length], scales), graph.constant(zero)];
    return graph.fusedNode("DynamicQuantizeMatMul", [input, ...weights, this.#weights(`${name}.bias`)]);
  }

  #exactLinear(name: string, input: string): string {
    const { graph } = this;
    const matrix = graph.node("Transpose", [this.#weights(`${name}.weight`)]);
    return graph.node("Add", [graph.node("MatMul", [input, matrix]), this.#weights(`${name}.bias`)]);
  }

  #normalisedSum(name: string, first: string, second: string): string {
    const scaling = [this.#weights(`${name}.LayerNorm.weight`), this.#weights(`${name}.LayerNorm.bias`)];
    const epsilon = { float: this.config.layer_norm_eps };
    return this.graph.node("LayerNormalization", [this.graph.node("Add", [first, second]), ...scaling], {
      epsilon,
    });
  }

  #weights(name: string): string {
    const tensor = this.#tensor(name);
    return tensor.type === "F32"
      ? this.graph.constant(tensor)
      : this.graph.floats(tensor.shape, valuesOf(tensor));
  }

  #tensor(name: string): Tensor {
    // Checkpoints converted from TensorFlow keep its names for the weights of a layer normalisation.
    const older = name
      .replace("LayerNorm.weight", "LayerNorm.gamma")
      .replace("LayerNorm.bias", "LayerNorm.beta");
    for (const each of [name, `bert.${name}`, older, `bert.${older}`]) {
      const tensor = this.tensors.get(each);
      if (tensor) return tensor;
    }
    throw new Error(`it has no tensor ${name}`);
  }
}
