import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { findSecrets } from "../src/secrets/secrets.js";
import { decodeText } from "../src/text/decode.js";
import { formatNumber } from "../src/text/wording.js";
import { toPath } from "./retrieval/options.js";

const MEGABYTE = 1024 * 1024;

/** No ignore rule applies: dependency folders are good places to look for false alarms. */
function filesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && entry.name !== ".git") return filesUnder(path);
    return entry.isFile() && statSync(path).size <= MEGABYTE ? path : [];
  });
}

const folders = process.argv.slice(2).map(toPath);
const totals = { files: 0, bytes: 0, findings: 0, ms: 0 };
for (const file of folders.flatMap(filesUnder)) {
  const bytes = readFileSync(file);
  const text = decodeText(bytes)?.text;
  if (text === undefined) continue;
  const start = process.cpuUsage();
  const findings = findSecrets(text);
  const { user, system } = process.cpuUsage(start);
  totals.ms += (user + system) / 1000;
  totals.files++;
  totals.bytes += bytes.length;
  totals.findings += findings.length;
  for (const { line, kind } of findings) console.log(`${file}:${line} ${kind}`);
}

if (totals.files === 0) {
  console.error("There are no text files to scan.\nUsage: npm run bench:secrets -- FOLDER...");
  process.exitCode = 1;
} else {
  const megabytes = totals.bytes / MEGABYTE;
  const size = `${formatNumber(totals.files)} files, ${formatNumber(megabytes)} MB`;
  console.log(
    `${size}: ${totals.findings} findings, at ${formatNumber((megabytes * 1000) / totals.ms)} MB/s of CPU time`,
  );
}
