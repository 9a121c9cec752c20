import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import loadWabt from "wabt";
import { packageFile } from "../src/core/package-files.js";

/** Compiles each `.wat` file of `src/` to the same place in `dist/`. */
export async function buildKernels(): Promise<void> {
  const wabt = await loadWabt();
  const files = readdirSync(packageFile("src"), { recursive: true, encoding: "utf8" });
  for (const file of files.filter((each) => each.endsWith(".wat"))) {
    const module = wabt.parseWat(file, readFileSync(packageFile(`src/${file}`), "utf8"));
    module.validate();
    writeFileSync(packageFile(`dist/${file.replace(/wat$/, "wasm")}`), module.toBinary({}).buffer);
  }
}
