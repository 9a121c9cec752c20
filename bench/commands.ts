import type { IndexResult } from "../src/index.js";
import { formatNumber } from "../src/text/wording.js";
import { median, type Row, runCommand, time } from "./measure.js";

const TASK = "retry a request when the connection is closed";

/** What a user at a terminal waits for, the start of the process included. */
export async function measureCommands(root: string, home: string, edit: () => void): Promise<Row[]> {
  let last = "";
  const index = (): ReturnType<typeof runCommand> => {
    const result = runCommand(home, ["index", "--json", "-C", root]);
    last = `${formatNumber((JSON.parse(result.stdout) as IndexResult).parsed)} parsed`;
    return result;
  };
  const cold = index();
  const rows: Row[] = [{ name: "Cold index", value: cold.ms, unit: "ms", note: last }];
  rows.push({ name: "Warm index", value: await time(3, index), unit: "ms", note: last });
  rows.push({ name: "One-file update", value: await time(3, index, edit), unit: "ms", note: last });
  const packs = [1, 2, 3].map(() => runCommand(home, ["pack", "--task", TASK, "-C", root]));
  return [
    ...rows,
    { name: "Pack for a task", value: median(packs.map(({ ms }) => ms)), unit: "ms", note: "32,000 tokens" },
    { name: "Peak memory, cold index", value: cold.peakMB, unit: "MB" },
    { name: "Peak memory, pack for a task", value: median(packs.map(({ peakMB }) => peakMB)), unit: "MB" },
  ];
}
