import * as z from "zod";
import { addTensor, isTensorType, type Tensor } from "./tensor.js";

const size = z.int().min(0);
const entry = z.object({ dtype: z.string(), shape: z.array(size), data_offsets: z.tuple([size, size]) });

/** Returns the tensors of a .safetensors file, as views of its bytes. Tensors of an unsupported type are left out. */
export function readSafetensors(file: Buffer): Map<string, Tensor> {
  const start = 8 + (file.length < 8 ? 0 : Number(file.readBigUInt64LE(0)));
  if (start > file.length) throw new Error("it is not a safetensors file");
  const header = z.record(z.string(), z.unknown()).parse(JSON.parse(file.toString("utf8", 8, start)));
  const tensors = new Map<string, Tensor>();
  for (const [name, value] of Object.entries(header)) {
    if (name === "__metadata__") continue;
    const { dtype, shape, data_offsets: offsets } = entry.parse(value);
    const bytes = file.subarray(start + offsets[0], start + offsets[1]);
    if (isTensorType(dtype)) addTensor(tensors, name, { type: dtype, shape, bytes });
  }
  return tensors;
}
