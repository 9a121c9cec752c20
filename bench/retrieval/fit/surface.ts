import { sum } from "../../../src/core/collections.js";
import { softmax } from "../../../src/rank/weights.js";

/** One candidate: its measures that are not 0, and what signals with fixed weights add to its score. */
export interface Row {
  columns: readonly number[];
  values: readonly number[];
  offset: number;
}

/** Candidates that compete. Each wanted one should beat all of the others. */
export interface Contest {
  wanted: readonly Row[];
  others: readonly Row[];
  /** The weight of each wanted row in the loss. */
  weight: number;
}

/** One weight. They come in pairs: a signal's weight for a question, then for a report. */
export interface Column {
  isPositive: boolean;
  /** Whether the weight keeps its starting value. */
  isHeld?: boolean;
  /** How strongly the weight is pulled towards 0, and towards the other weight of its pair. */
  stiffness: number;
}

export function scoreOf({ columns, values, offset }: Row, weights: ArrayLike<number>): number {
  let score = offset;
  for (let i = 0; i < columns.length; i++)
    score += (weights[columns[i] as number] as number) * (values[i] as number);
  return score;
}

/** The loss at some weights, with its first and second derivatives. */
export class LossSurface {
  loss = 0;
  readonly slope: Float64Array;
  readonly curvature: Float64Array;

  constructor(
    contests: readonly Contest[],
    model: readonly Column[],
    private readonly weights: readonly number[],
  ) {
    this.slope = new Float64Array(weights.length);
    this.curvature = new Float64Array(weights.length ** 2);
    for (const contest of contests) this.#addContest(contest);
    for (const [column, { stiffness }] of model.entries()) {
      this.#addPenalty({ columns: [column], values: [1], offset: 0 }, stiffness);
      if (column % 2 === 0)
        this.#addPenalty({ columns: [column, column + 1], values: [1, -1], offset: 0 }, stiffness);
    }
  }

  #addContest({ wanted, others, weight }: Contest): void {
    const scores = others.map((row) => scoreOf(row, this.weights));
    const probabilities = softmax(scores);
    const best = probabilities.indexOf(Math.max(...probabilities));
    const rivalScore = (scores[best] as number) - Math.log(probabilities[best] as number);
    const rival = blend(others, probabilities);
    const misses = wanted.map((row) => {
      const lead = rivalScore - scoreOf(row, this.weights);
      const miss = 1 / (1 + Math.exp(-lead));
      const difference = blend([rival, row], [1, -1]);
      this.loss += weight * (Math.max(lead, 0) + Math.log1p(Math.exp(-Math.abs(lead))));
      this.#addSlope(difference, weight * miss);
      this.#addCurvature(difference, weight * miss * (1 - miss));
      return weight * miss;
    });
    const missed = sum(misses, (miss) => miss);
    for (const [at, row] of others.entries()) this.#addCurvature(row, missed * (probabilities[at] as number));
    this.#addCurvature(rival, -missed);
  }

  #addPenalty(row: Row, strength: number): void {
    const excess = scoreOf(row, this.weights);
    this.loss += (strength * excess ** 2) / 2;
    this.#addSlope(row, strength * excess);
    this.#addCurvature(row, strength);
  }

  #addSlope({ columns, values }: Row, factor: number): void {
    for (const [at, column] of columns.entries())
      (this.slope[column] as number) += factor * (values[at] as number);
  }

  #addCurvature({ columns, values }: Row, factor: number): void {
    for (let i = 0; i < columns.length; i++) {
      const [start, scaled] = [(columns[i] as number) * this.weights.length, factor * (values[i] as number)];
      for (let j = 0; j < columns.length; j++)
        (this.curvature[start + (columns[j] as number)] as number) += scaled * (values[j] as number);
    }
  }
}

function blend(rows: readonly Row[], shares: readonly number[]): Row {
  const totals: number[] = [];
  for (const [at, { columns, values }] of rows.entries()) {
    for (let i = 0; i < columns.length; i++) {
      const column = columns[i] as number;
      totals[column] = (totals[column] ?? 0) + (shares[at] as number) * (values[i] as number);
    }
  }
  const columns = Object.keys(totals).map(Number);
  return { columns, values: columns.map((column) => totals[column] as number), offset: 0 };
}
