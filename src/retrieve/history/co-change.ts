import { roleOf } from "../../core/file-role.js";
import { type Findings, Tally } from "../findings.js";
import type { Leads } from "../retriever.js";
import { type Entry, voteOn } from "./log.js";

/** A file that is tied this closely to the best ones is a candidate, even with none of the query's words. */
const LEAST_TIE = 0.2;
/** As if each file had so many more commits of its own, so that one shared commit proves little. */
const DOUBT = 2;

/** Which files change together with the best files, and with the tests that match best. */
export function measureCoChange(findings: Findings, log: readonly Entry[], leads: Leads): undefined {
  const commitsOf = (path: string): Entry[] => log.filter(({ paths }) => paths.includes(path));
  const counts = new Tally();
  for (const { paths } of log) for (const path of paths) counts.add(path, 1);

  const withFiles = new Tally();
  for (const { file, chance } of leads.files) {
    const own = commitsOf(file.path);
    for (const [path, shared] of voteOn(own, ({ age }) => 0.3 + 0.5 ** (age / 500))) {
      const scale = Math.sqrt((DOUBT + own.length) * (DOUBT + (counts.get(path) ?? 0)));
      if (path !== file.path) withFiles.add(path, (chance * shared) / scale);
    }
  }
  const withTests = new Tally();
  for (const { file, chance } of leads.tests) {
    const own = commitsOf(file.path);
    for (const [path, shared] of voteOn(own, () => 1))
      if (roleOf(path) === "source") withTests.add(path, (chance * shared) / (own.length + 1));
  }
  findings.measureAll("co-change", withFiles, Math.sqrt);
  findings.measureAll("co-change-test", withTests, Math.sqrt);
  for (const [path, tie] of [...withFiles, ...withTests]) if (tie >= LEAST_TIE) findings.nominate(path);
}
