import { groupBy, sum } from "../../../src/core/collections.js";
import { SIGNALS } from "../../../src/retrieve/signals.js";
import type { Example } from "./examples.js";
import type { Rows } from "./train.js";

/** Mined cases weigh less because commit messages name the code more than tasks do. Strangers are rare in use. */
const SET_WEIGHTS: Readonly<Record<string, number>> = { mined: 0.5, strangers: 0.3 };
/** Past this many cases of one set, each of a repository's counts for less. */
const FULL_CASES = 70;
/** Past this many edited chunks, each chunk of a case counts for less. */
const USUAL_EDITS = 3;
/** A measure that fewer examples have cannot be told from noise. */
const MIN_EXAMPLES = 12;
/** Keeps a measure that seldom varies from being blown up. */
const LEAST_SCALE = 0.08;
/**
 * Signals with hand-set weights reach a network only through its offset. `template` and `collapsed` describe the file
 * and not the request, so they are inputs too.
 */
const isSetByRequest = (name: string): boolean =>
  (SIGNALS[name]?.weight !== undefined || SIGNALS[name]?.isSet === true) &&
  !["template", "collapsed"].includes(name);

/** A case with many answers weighs less, so that a sweeping change does not teach that every item is right. */
function shareOf({ network, answers, editedChunks = 1 }: Example): number {
  if (network === "chunk") return Math.min(1, USUAL_EDITS / editedChunks);
  return network === "file" ? Math.max(2, answers) ** -0.5 : 1;
}

/** One network's examples, item by item. `owners` has each row's example. */
export function rowsOf(examples: readonly Example[]): Rows & { owners: Example[] } {
  const used = groupBy(
    examples.flatMap(({ measures }) => Object.keys(measures).filter((name) => measures[name]?.some(Boolean))),
    (name) => name,
  );
  const names = [...used]
    .flatMap(([name, { length }]) => (length >= MIN_EXAMPLES && !isSetByRequest(name) ? name : []))
    .sort();
  const groupOf = ({ set, repo }: Example): string => `${set} ${repo}`;
  const groups = groupBy(examples, groupOf);
  const weightOf = (example: Example): number => {
    const { network, set } = example;
    const cases = sum(groups.get(groupOf(example)) ?? [], (each) =>
      network === "chunk" ? 1 / each.answers : 1,
    );
    return (SET_WEIGHTS[set] ?? 1) * Math.min(1, Math.sqrt(FULL_CASES / cases)) * shareOf(example);
  };

  const owners = examples.flatMap((example) => example.labels.map(() => example));
  const [count, width] = [owners.length, names.length + 1];
  const values = new Float32Array(count * width).fill(1);
  const [means, scales] = [new Float64Array(names.length), new Float64Array(names.length)];
  for (const [at, name] of names.entries()) {
    const column = new Float32Array(count);
    let row = 0;
    for (const { measures, labels } of examples) {
      column.set(measures[name] ?? [], row);
      row += labels.length;
    }
    const mean = column.reduce((total, value) => total + value, 0) / count;
    const scale =
      Math.sqrt(column.reduce((total, value) => total + (value - mean) ** 2, 0) / count) + LEAST_SCALE;
    for (row = 0; row < count; row++) values[row * width + at] = ((column[row] as number) - mean) / scale;
    [means[at], scales[at]] = [mean, scale];
  }
  const weights = examples.flatMap((example) => Array<number>(example.labels.length).fill(weightOf(example)));
  const meanWeight = sum(weights, Number) / count;
  return {
    names,
    means,
    scales,
    values,
    owners,
    offsets: Float32Array.from(examples.flatMap(({ offsets }) => offsets)),
    labels: Float32Array.from(examples.flatMap(({ labels }) => labels)),
    weights: Float32Array.from(weights, (weight) => weight / meanWeight),
  };
}
