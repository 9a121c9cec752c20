import { RepobriefError } from "../../core/errors.js";
import type { Run } from "../../core/run.js";
import { splitPart } from "../../pack/select/parts.js";
import { typedAs } from "../../pack/select/typed.js";
import type { Corpus } from "../../snapshot/corpus.js";

function isNotFound(error: unknown): error is RepobriefError {
  return error instanceof RepobriefError && /^(path|symbol)_not_found$/.test(error.code);
}

/** Reads each target. A target that is not found only causes a warning, unless none is found. */
export async function readEach<Item>(
  targets: Iterable<string>,
  read: (target: string) => Promise<Item[]>,
  run: Run,
): Promise<Item[]> {
  const [items, misses]: [Item[], RepobriefError[]] = [[], []];
  for (const target of new Set(targets)) {
    try {
      items.push(...(await read(target)));
    } catch (error) {
      if (!isNotFound(error)) throw error;
      misses.push(error);
    }
  }
  if (items.length === 0 && misses[0]) throw misses[0];
  for (const { message, hint } of misses) run.warn(`${message} ${hint}`);
  return items;
}

/**
 * Retries a missing target as a path suffix, since code and a pack's guide often shorten
 * paths. The suffix must be unique.
 */
export async function withWholePath<Found>(
  corpus: Corpus,
  target: string,
  find: (target: string) => Promise<Found>,
): Promise<Found> {
  try {
    return await find(target);
  } catch (error) {
    if (!isNotFound(error)) throw error;
    const [typed, files] = [typedAs(corpus, target), await corpus.files()];
    const [meant, rival] = [{ path: typed, part: "" }, ...splitPart(typed)].flatMap(({ path, part }) =>
      files.filter((file) => `/${file.path}`.endsWith(`/${path}`)).map((file) => file.path + part),
    );
    if (meant === undefined || meant === target || rival !== undefined) throw error;
    return find(meant);
  }
}
