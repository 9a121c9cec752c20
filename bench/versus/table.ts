import { figureOf } from "../comparison.js";
import { median, type Row } from "../measure.js";
import { percentile } from "../retrieval/averages.js";

/** One measure of one repository. */
export interface Result {
  name: string;
  unit: Row["unit"];
  /** One for each build, with this build's last. */
  values: readonly number[];
  /** For a command, the time of `node -e 0` in the same rounds. */
  floor?: number;
}

/** `times` has a list for each build. */
export function latencies(name: string, times: readonly (readonly number[])[]): Result[] {
  return [
    { name: `${name}, median of ${times[0]?.length}`, unit: "ms", values: times.map(median) },
    { name: `${name}, 95th percentile`, unit: "ms", values: times.map((each) => percentile(each, 0.95)) },
  ];
}

export const TABLE_HEAD = [
  "| Repository | Measure | Baseline | This build | Baseline ÷ this | `node -e 0` | This ÷ that |",
  "| --- | --- | ---: | ---: | ---: | ---: | ---: |",
].join("\n");

export function tableRow(repository: string, { name, unit, values, floor }: Result): string {
  const [ours = Number.NaN, theirs] = values.toReversed();
  const figure = (value: number): string => figureOf({ value, unit });
  const cells = [
    ...[repository, name],
    ...(theirs ? [figure(theirs), figure(ours), (theirs / ours).toFixed(1)] : ["", figure(ours), ""]),
    ...(floor ? [figure(floor), (ours / floor).toFixed(1)] : ["", ""]),
  ];
  return `| ${cells.join(" | ")} |`;
}
