export type TensorType = "F64" | "F32" | "F16" | "BF16" | "I64" | "I32" | "I8" | "U8";

/** A tensor as a model's file stores it: little-endian, in row-major order. */
export interface Tensor {
  type: TensorType;
  shape: readonly number[];
  bytes: Uint8Array;
}

type Reader = (view: DataView, offset: number) => number;

const single = new DataView(new ArrayBuffer(4));

const TYPES: Record<TensorType, { width: number; read: Reader }> = {
  F64: { width: 8, read: (view, at) => view.getFloat64(at, true) },
  F32: { width: 4, read: (view, at) => view.getFloat32(at, true) },
  F16: { width: 2, read: (view, at) => fromHalf(view.getUint16(at, true)) },
  BF16: {
    width: 2,
    read(view, at): number {
      single.setUint32(0, view.getUint16(at, true) * 0x10000);
      return single.getFloat32(0);
    },
  },
  I64: { width: 8, read: (view, at) => Number(view.getBigInt64(at, true)) },
  I32: { width: 4, read: (view, at) => view.getInt32(at, true) },
  I8: { width: 1, read: (view, at) => view.getInt8(at) },
  U8: { width: 1, read: (view, at) => view.getUint8(at) },
};

export function isTensorType(name: string): name is TensorType {
  return Object.hasOwn(TYPES, name);
}

/**
 * Throws if the bytes do not match the shape. An empty tensor is left out, because nothing bounds its other dimensions.
 */
export function addTensor(tensors: Map<string, Tensor>, name: string, tensor: Tensor): void {
  const { type, shape, bytes } = tensor;
  if (shape.reduce((all, size) => all * size, TYPES[type].width) !== bytes.length)
    throw new Error("a tensor is cut short");
  if (bytes.length > 0) tensors.set(name, tensor);
}

export function bytesPerValue(type: TensorType): number {
  return TYPES[type].width;
}

/** Like `valuesOf`, but returns a view for the common types. `bytes` must start at a multiple of four. */
export function numbersOf(type: TensorType, bytes: Uint8Array): Uint8Array | Int8Array | Float32Array {
  if (type === "U8") return bytes;
  if (type === "I8") return new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  if (type === "F32") return new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  return valuesOf({ type, shape: [], bytes });
}

/** Decodes `count` values from index `start`, or by default the whole tensor. */
export function valuesOf({ type, bytes }: Tensor, start = 0, count?: number): Float32Array {
  const { width, read } = TYPES[type];
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const values = new Float32Array(count ?? bytes.length / width - start);
  for (let i = 0; i < values.length; i++) values[i] = read(view, (start + i) * width);
  return values;
}

function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}
