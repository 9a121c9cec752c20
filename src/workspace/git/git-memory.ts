/** Git's answers about one workspace, each kept for as long as the files behind it stay as they are. */
export class GitMemory {
  readonly #answers = new Map<string, { stamp: string; answer: Promise<unknown> }>();

  /** `isLasting` says that many requests will come, so that it pays to ask about all files at once. */
  constructor(readonly isLasting = false) {}

  /** The key decides the type. Take `stamp` before asking, so that a change meanwhile shows next time. */
  async recall<T>(key: string, stamp: string, ask: () => Promise<T>): Promise<T> {
    let known = this.#answers.get(key);
    if (known?.stamp !== stamp) known = { stamp, answer: ask() };
    this.#answers.set(key, known);
    try {
      return (await known.answer) as T;
    } catch (error) {
      if (this.#answers.get(key) === known) this.#answers.delete(key);
      throw error;
    }
  }
}
