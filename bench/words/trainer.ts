import { stemmer } from "stemmer";
import type { Bag, Example } from "./bags.js";
import { Matrix } from "./matrix.js";

const BATCH = 128;
/** A larger repository gives a new sample of this size to each epoch. */
const MAX_PER_REPO = 12_000;
const TEMPERATURE = 0.07;
const RATES = { row: 0.2, weight: 0.05 };
/** How often a sentence's word is taken out of its subject. Keyword search finds those words, so the table is to learn the others. */
const MASKED = 0.6;
/** A word that occurs in this share of all texts starts at half the weight. */
const HALF_WEIGHT_SHARE = 0.02;

/** Moves each sentence towards its subject, and away from the other subjects of its repository, by Adagrad. */
export class Trainer {
  readonly weights: Float32Array;
  readonly #stems: string[];
  readonly #slopes: Matrix;
  /** For each word, the sums of its squared slopes so far. */
  readonly #squares: Record<keyof typeof RATES, Float32Array>;
  /** A batch's sentences, and then its subjects. */
  readonly #texts: Matrix;
  readonly #textSlopes: Matrix;

  /** `rows` have length 1, and are changed in place. */
  constructor(
    vocabulary: readonly string[],
    private readonly rows: Matrix,
    private readonly repos: readonly Example[][],
    private readonly random: () => number,
  ) {
    const bags = repos.flat().flatMap(({ sentence, subject }) => [sentence, subject]);
    const counts = new Float32Array(rows.height);
    for (const bag of bags) for (const { id } of bag) (counts[id] as number)++;
    this.weights = counts.map((count) => 1 / (1 + count / bags.length / HALF_WEIGHT_SHARE));
    this.#stems = vocabulary.map(stemmer);
    this.#slopes = new Matrix(rows.height, rows.width);
    this.#squares = { row: counts.map(() => 1), weight: counts.map(() => 1) };
    this.#texts = new Matrix(2 * BATCH, rows.width);
    this.#textSlopes = new Matrix(2 * BATCH, rows.width);
  }

  /** Returns the mean loss. */
  epoch(): number {
    const batches = this.repos.flatMap((examples) => {
      const sample = this.#shuffled(examples).slice(0, MAX_PER_REPO);
      const length = Math.floor(sample.length / BATCH);
      return Array.from({ length }, (_, at) => sample.slice(at * BATCH, (at + 1) * BATCH));
    });
    return this.#shuffled(batches).reduce((total, batch) => total + this.#step(batch), 0) / batches.length;
  }

  #step(batch: readonly Example[]): number {
    const [texts, textSlopes, rows, weights] = [this.#texts, this.#textSlopes, this.rows, this.weights];
    const bags = [...batch.map(({ sentence }) => sentence), ...batch.map((each) => this.#masked(each))];
    texts.values.fill(0);
    const lengths = bags.map((bag, at) => {
      for (const { id, amount } of bag) texts.add(at, rows, id, (weights[id] as number) * amount);
      return texts.normalise(at);
    });
    const loss = this.#contrast();
    const touched = new Set<number>();
    for (const [at, bag] of bags.entries()) {
      textSlopes.add(at, texts, at, -textSlopes.dot(at, texts, at));
      for (const { id, amount } of bag) {
        this.#slopes.add(id, textSlopes, at, ((weights[id] as number) * amount) / (lengths[at] as number));
        touched.add(id);
      }
    }
    for (const id of touched) this.#update(id);
    return loss;
  }

  /** A softmax over the subjects for each sentence, and the reverse. It sets the texts' slopes. */
  #contrast(): number {
    const [texts, slopes] = [this.#texts, this.#textSlopes];
    const [odds, totals] = [new Float32Array(BATCH * BATCH), new Float32Array(2 * BATCH)];
    for (let at = 0; at < odds.length; at++) {
      const [sentence, subject] = [Math.floor(at / BATCH), BATCH + (at % BATCH)];
      odds[at] = Math.exp(texts.dot(sentence, texts, subject) / TEMPERATURE);
      (totals[sentence] as number) += odds[at] as number;
      (totals[subject] as number) += odds[at] as number;
    }
    slopes.values.fill(0);
    let loss = 0;
    for (let at = 0; at < odds.length; at++) {
      const [sentence, subject] = [Math.floor(at / BATCH), BATCH + (at % BATCH)];
      const isRight = subject === BATCH + sentence;
      const share = (odds[at] as number) / (totals[sentence] as number);
      const mean = (share + (odds[at] as number) / (totals[subject] as number)) / 2;
      const slope = (mean - Number(isRight)) / TEMPERATURE;
      slopes.add(sentence, texts, subject, slope);
      slopes.add(subject, texts, sentence, slope);
      if (isRight) loss -= Math.log(share) / BATCH;
    }
    return loss;
  }

  /** The part of a slope along its row changes the word's weight, and the rest turns the row. */
  #update(id: number): void {
    const [slopes, rows] = [this.#slopes, this.rows];
    const rateOf = (part: keyof typeof RATES, square: number): number => {
      (this.#squares[part][id] as number) += square;
      return RATES[part] / Math.sqrt(this.#squares[part][id] as number);
    };
    const along = slopes.dot(id, rows, id);
    (this.weights[id] as number) *= Math.exp(-along * rateOf("weight", along * along));
    slopes.add(id, rows, id, -along);
    rows.add(id, slopes, id, -rateOf("row", slopes.dot(id, slopes, id)));
    rows.normalise(id);
    slopes.scale(id, 0);
  }

  #masked({ sentence, subject }: Example): Bag {
    const hidden = new Set(sentence.filter(() => this.random() < MASKED).map(({ id }) => this.#stems[id]));
    return subject.filter(({ id }) => !hidden.has(this.#stems[id]));
  }

  #shuffled<T>(items: readonly T[]): T[] {
    const keyed = items.map((item) => ({ item, key: this.random() }));
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
  }
}
