import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { packageFile } from "../src/core/package-files.js";
import { WEB_RUNTIME } from "../src/models/neural/runtime.js";

const PACKAGE = "node_modules/onnxruntime-web";
const COMMON = "node_modules/onnxruntime-common/dist/esm";

/** Fills `dist/onnx/` with the one build of ONNX Runtime that we use, out of a package of over 100 MB. */
export function buildOnnx(): void {
  const { folder, api, loader, binary } = WEB_RUNTIME;
  const source = (file: string): string => packageFile(`${PACKAGE}/dist/${file}`);
  const target = (file: string): string => packageFile(`${folder}/${file}`);
  mkdirSync(target("common"), { recursive: true });
  // Only the build for Node can start threads under Node, and it imports its classes from a second package.
  for (const file of readdirSync(packageFile(COMMON)).filter((each) => each.endsWith(".js")))
    copyFileSync(packageFile(`${COMMON}/${file}`), target(`common/${file}`));
  const code = readFileSync(source(api), "utf8");
  writeFileSync(target(api), code.replaceAll('"onnxruntime-common"', '"./common/index.js"'));
  copyFileSync(source(loader), target(loader));
  writeFileSync(target(`${binary}.gz`), gzipSync(readFileSync(source(binary))));
  writeFileSync(target("LICENSE"), licenceNotice());
}

/** The package names its licence, MIT, but does not carry the text, which is the same as ours. */
function licenceNotice(): string {
  const { version, license } = JSON.parse(readFileSync(packageFile(`${PACKAGE}/package.json`), "utf8"));
  if (license !== "MIT") throw new Error(`onnxruntime-web is now under ${license}. Update its notice.`);
  const ours = readFileSync(packageFile("LICENSE"), "utf8");
  return [
    `The files in this folder are from onnxruntime-web ${version}. The notices of the libraries compiled into it`,
    `are at https://github.com/microsoft/onnxruntime/blob/v${version}/ThirdPartyNotices.txt`,
    "",
    "MIT License",
    "",
    "Copyright (c) Microsoft Corporation. All rights reserved.",
    "",
    ours.slice(ours.indexOf("Permission is hereby granted")),
  ].join("\n");
}
