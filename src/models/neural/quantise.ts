import { type Tensor, valuesOf } from "../files/tensor.js";

/** A weight is `(byte - zero) * scale`, with one scale for each output. */
export interface Quantised {
  matrix: Tensor;
  scales: Float32Array;
  zero: Tensor;
}

// Signed bytes would overflow the 16-bit sums that the native runtime uses on processors with only AVX2.
const ZERO = 128;
const LARGEST = 127;

/**
 * Quantises a linear layer's weights to eight bits, and transposes PyTorch's row per output to ONNX's column per
 * output.
 */
export function quantise(weights: Tensor): Quantised {
  const [outputs, inputs] = weights.shape;
  if (outputs === undefined || inputs === undefined) throw new Error("a layer's weights are not a matrix");
  const bytes = new Uint8Array(inputs * outputs);
  const scales = new Float32Array(outputs);
  for (let output = 0; output < outputs; output++) {
    const row = valuesOf(weights, output * inputs, inputs);
    let largest = 0;
    for (let i = 0; i < inputs; i++) largest = Math.max(largest, Math.abs(row[i] as number));
    const scale = largest === 0 ? 1 : largest / LARGEST;
    scales[output] = scale;
    // A `Uint8Array` truncates, so adding a half rounds to the nearest value.
    for (let i = 0; i < inputs; i++) bytes[i * outputs + output] = (row[i] as number) / scale + ZERO + 0.5;
  }
  return {
    matrix: { type: "U8", shape: [inputs, outputs], bytes },
    scales,
    zero: { type: "U8", shape: [], bytes: Uint8Array.of(ZERO) },
  };
}
