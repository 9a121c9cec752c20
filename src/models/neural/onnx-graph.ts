import type { Tensor, TensorType } from "../files/tensor.js";
import { floatField, integerField, nestedField, type Pieces, textField } from "./protobuf-writer.js";

// The field numbers and codes in this file are those of onnx.proto.
const DATA_TYPES: Record<TensorType, number> = {
  F32: 1,
  U8: 2,
  I8: 3,
  I32: 6,
  I64: 7,
  F16: 10,
  F64: 11,
  BF16: 16,
};
const FLOAT_ATTRIBUTE = 1;
const INTEGER_ATTRIBUTE = 2;
const FORMAT_VERSION = 8;
const STANDARD_OPERATORS = 17;
/** The domain of ONNX Runtime's fused operators, each of which replaces several standard operators. */
const FUSED = "com.microsoft";

type Attributes = Record<string, { integer: number } | { float: number }>;

/** Writes an ONNX model. Each method returns the name of the value that it adds, for later nodes to use. */
export class OnnxGraph {
  readonly #fields: Pieces[] = [];

  /** Adds an input that takes one sequence of integers, of any length. */
  input(name: string): string {
    const shape = nestedField(2, nestedField(1, integerField(1, 1)), nestedField(1, textField(2, "tokens")));
    this.#fields.push(nestedField(11, textField(1, name), tensorType("I64", shape)));
    return name;
  }

  constant({ type, shape, bytes }: Tensor): string {
    const name = this.#newName();
    const sizes = shape.flatMap((size) => integerField(1, size));
    const data = nestedField(9, [bytes]);
    this.#fields.push(nestedField(5, sizes, integerField(2, DATA_TYPES[type]), textField(8, name), data));
    return name;
  }

  integers(shape: number[], values: number[]): string {
    const bytes = new Uint8Array(BigInt64Array.from(values, BigInt).buffer);
    return this.constant({ type: "I64", shape, bytes });
  }

  floats(shape: readonly number[], values: Float32Array): string {
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    return this.constant({ type: "F32", shape, bytes });
  }

  node(operator: string, inputs: string[], attributes: Attributes = {}): string {
    return this.#addNode("", operator, inputs, attributes, this.#newName());
  }

  fusedNode(operator: string, inputs: string[], attributes: Attributes = {}): string {
    return this.#addNode(FUSED, operator, inputs, attributes, this.#newName());
  }

  /** Encodes the model, with `value` as its output under the name `output`. */
  finish(value: string, output: string): Buffer {
    this.#addNode("", "Identity", [value], {}, output);
    const result = nestedField(12, textField(1, output), tensorType("F32", []));
    return Buffer.concat([
      ...integerField(1, FORMAT_VERSION),
      ...nestedField(7, textField(2, "graph"), ...this.#fields, result),
      ...nestedField(8, textField(1, ""), integerField(2, STANDARD_OPERATORS)),
      ...nestedField(8, textField(1, FUSED), integerField(2, 1)),
    ]);
  }

  #addNode(
    domain: string,
    operator: string,
    inputs: string[],
    attributes: Attributes,
    output: string,
  ): string {
    const wires = [...inputs.map((input) => textField(1, input)), textField(2, output)];
    const settings = Object.entries(attributes).map(([name, value]) =>
      "float" in value
        ? nestedField(5, textField(1, name), floatField(2, value.float), integerField(20, FLOAT_ATTRIBUTE))
        : nestedField(
            5,
            textField(1, name),
            integerField(3, value.integer),
            integerField(20, INTEGER_ATTRIBUTE),
          ),
    );
    this.#fields.push(nestedField(1, ...wires, textField(4, operator), ...settings, textField(7, domain)));
    return output;
  }

  #newName(): string {
    return `value${this.#fields.length}`;
  }
}

function tensorType(type: TensorType, shape: Pieces): Pieces {
  return nestedField(2, nestedField(1, integerField(1, DATA_TYPES[type]), shape));
}
