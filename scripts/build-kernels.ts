import { readFileSync, writeFileSync } from "node:fs";
import loadWabt from "wabt";
import { packageFile } from "../src/core/package-files.js";
import { KERNELS_BINARY } from "../src/store/vectors/kernels.js";

const SOURCE = "src/store/vectors/kernels.wat";

export async function buildKernels(): Promise<void> {
  const module = (await loadWabt()).parseWat(SOURCE, readFileSync(packageFile(SOURCE), "utf8"));
  module.validate();
  writeFileSync(packageFile(KERNELS_BINARY), module.toBinary({}).buffer);
}
