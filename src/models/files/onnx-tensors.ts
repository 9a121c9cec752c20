import { addTensor, type Tensor, type TensorType } from "./tensor.js";

/** Field numbers in onnx.proto. */
const [GRAPH, INITIALIZER] = [7, 5];
const TENSOR = { dims: 1, type: 2, name: 8, rawData: 9 };
const TYPES: Readonly<Record<number, TensorType>> = { 1: "F32", 2: "U8", 3: "I8", 10: "F16" };
const MAX_VARINT_BYTES = 10;
const DAMAGED = "it is not a whole ONNX file";

/** Returns the weights that an .onnx file stores as raw bytes, as views of the file. This needs no ONNX runtime. */
export function readOnnxTensors(file: Buffer): Map<string, Tensor> {
  const tensors = new Map<string, Tensor>();
  for (const initializer of valuesIn(file, GRAPH).flatMap((graph) => valuesIn(graph, INITIALIZER))) {
    const [name] = valuesIn(initializer, TENSOR.name);
    const [bytes] = valuesIn(initializer, TENSOR.rawData);
    const type = TYPES[numbersIn(initializer, TENSOR.type)[0] ?? 0];
    if (name && bytes && type)
      addTensor(tensors, name.toString(), { type, shape: numbersIn(initializer, TENSOR.dims), bytes });
  }
  return tensors;
}

/** The bytes of each occurrence of one field in a protobuf message. */
function valuesIn(message: Buffer, field: number): Buffer[] {
  const values: Buffer[] = [];
  for (let at = 0; at < message.length; ) {
    const [tag, start] = varintAt(message, at);
    const [length, after] = tag % 8 === 0 || tag % 8 === 2 ? varintAt(message, start) : [0, start];
    const ends: Readonly<Record<number, number>> = {
      0: after,
      1: start + 8,
      2: after + length,
      5: start + 4,
    };
    at = ends[tag % 8] ?? Number.POSITIVE_INFINITY;
    if (at > message.length) throw new Error(DAMAGED);
    if (Math.floor(tag / 8) === field) values.push(message.subarray(tag % 8 === 2 ? after : start, at));
  }
  return values;
}

/** The numbers of a repeated field, whether they are packed or not. */
function numbersIn(message: Buffer, field: number): number[] {
  const bytes = Buffer.concat(valuesIn(message, field));
  const numbers: number[] = [];
  for (let at = 0, value = 0; at < bytes.length; numbers.push(value)) [value, at] = varintAt(bytes, at);
  return numbers;
}

function varintAt(bytes: Buffer, start: number): [value: number, end: number] {
  let [value, at] = [0, start];
  for (let byte = 128, unit = 1; byte >= 128; unit *= 128) {
    if (at === bytes.length || at - start === MAX_VARINT_BYTES) throw new Error(DAMAGED);
    byte = bytes.readUInt8(at++);
    value += (byte & 127) * unit;
  }
  return [value, at];
}
