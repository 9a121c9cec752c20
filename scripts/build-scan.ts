import { readFileSync, writeFileSync } from "node:fs";
import loadWabt from "wabt";
import { packageFile } from "../src/core/package-files.js";
import { SCAN_BINARY } from "../src/store/vectors/scan.js";

const SOURCE = "src/store/vectors/scan.wat";

export async function buildScan(): Promise<void> {
  const module = (await loadWabt()).parseWat(SOURCE, readFileSync(packageFile(SOURCE), "utf8"));
  module.validate();
  writeFileSync(packageFile(SCAN_BINARY), module.toBinary({}).buffer);
}
