import { join } from "node:path";
import { required } from "../src/core/collections.js";
import { formatNumber } from "../src/text/wording.js";
import { Build } from "./build.js";
import { measureCold } from "./cold.js";
import { restoreFiles } from "./edits.js";
import { measureInProcess } from "./in-process.js";
import { chooseEditable } from "./live/edits.js";
import { measureGrep, measureHealth } from "./live/latency.js";
import { Server } from "./live/server.js";
import { soak } from "./live/soak.js";
import type { Row } from "./measure.js";
import { generatedPaths, measureDiff } from "./merkle.js";
import type { Options } from "./options.js";
import { measurePeers } from "./peers.js";
import { measureStages } from "./stages.js";
import type { Subject } from "./subject.js";

const SOAKED_FILES = 1600;

/** Runs and prints the parts that measure this build alone. */
export async function measureSingly(subject: Subject, options: Options, scratch: string): Promise<Row[]> {
  const [{ root, files, questions }, { only, edits }] = [subject, options];
  const build = required(subject.builds.at(-1), "a build");
  const measured: Row[] = [];
  const report = async (rows: Iterable<Row> | AsyncIterable<Row>): Promise<void> => {
    for await (const row of rows) {
      const { name, value, unit, note = "" } = row;
      const figure = value < 10 ? value.toFixed(2) : formatNumber(value);
      console.log(`${subject.name}: ${name.padEnd(34)}${figure.padStart(9)} ${unit}  ${note}`.trimEnd());
      measured.push(row);
    }
  };
  const withEmptyHome = (name: string): Build => new Build(build.folder, join(scratch, name));
  if (only.includes("cold")) {
    await report(measureCold(subject, withEmptyHome));
    await report(await measureInProcess(root, withEmptyHome("cold").home));
    await report([await measureDiff("Merkle diff, generated tree", generatedPaths(100_000))]);
  }
  if (only.includes("peers")) await report(measurePeers(subject, options.peers, scratch));
  restoreFiles();
  if (only.includes("stages")) await report(await measureStages(root, files));
  if (!only.includes("health") && !only.includes("soak")) return measured;

  const server = await Server.start(build, root);
  try {
    await report(await measureHealth(server));
    await report([await measureGrep(server, subject.literal)]);
    if (only.includes("soak")) {
      const paths = files.map(({ path }) => path);
      const soaked = chooseEditable(root, paths, SOAKED_FILES);
      const fresh = withEmptyHome("fresh");
      const { lines, isSound } = await soak({
        server,
        root,
        home: build.home,
        fresh,
        files: soaked,
        edits,
        questions,
      });
      console.log(`\n${lines.join("\n")}`);
      if (!isSound) process.exitCode = 1;
    }
  } finally {
    await server.stop();
  }
  return measured;
}
