import type { ChunkType } from "../core/outline.js";
import { splitTeamPath } from "../core/team-paths.js";
import { endingOf } from "../queries/search/filters.js";
import type { Query } from "../retrieve/query/query.js";
import type { Field } from "../snapshot/postings/term-ids.js";
import { encodeVector } from "../snapshot/vectors/codec.js";
import { termsOfText } from "../text/terms.js";
import type { Layout } from "./layout.js";
import { marksOf, tokenOf } from "./terms.js";
import { knnVectors, type Model } from "./vectors.js";

export interface Meaning {
  model: Model;
  vector: Float32Array;
}

/** A request's query and filters, as the cluster's searches need them. */
export interface Question {
  query: Query;
  fileTypes: readonly string[];
  directories: readonly string[];
  chunkTypes: readonly ChunkType[];
  /** Multiplies the number of candidates. It is usually 1, and higher for a large budget. */
  breadth: number;
  /** The paths that the request names, or that are open in the editor. */
  targets: readonly string[];
  /**
   * Embeds the query on first use. `stored` has the names or ids of the models that made the stored vectors. After a
   * failure it warns and returns undefined.
   */
  meaning(stored: readonly (string | undefined)[]): Promise<Meaning | "off" | undefined>;
}

/** OpenSearch allows 1,024 clauses in a query. */
const MAX_TERMS = { all: 256, joined: 64, names: 100 };
/** The shares of a term's weight for two words run together, and for a match in a name that the file defines. */
const [JOINED_SHARE, NAME_SHARE] = [0.5, 0.5];

export const IS_SOURCE = { term: { role: "source" } };

export function hasTerm(field: Field, term: string, boost = 1): object {
  return { term: { terms: { value: tokenOf(field, term), boost } } };
}

export function anyOf(should: readonly object[], filter: readonly object[]): object {
  return {
    bool: { should: should.length > 0 ? should : [{ match_none: {} }], minimum_should_match: 1, filter },
  };
}

export function byWords({ terms: { all, joined, title, code } }: Query, filter: readonly object[]): object {
  const clauses = (field: Field, terms: Iterable<[string, number]>, limit: number, share: number): object[] =>
    [...terms].slice(0, limit).map(([term, weight]) => hasTerm(field, term, weight * share));
  return anyOf(
    [
      ...clauses("text", all, MAX_TERMS.all, 1),
      ...clauses("text", joined, MAX_TERMS.joined, JOINED_SHARE),
      ...clauses("name", new Map([...title, ...code]), MAX_TERMS.names, NAME_SHARE),
    ],
    filter,
  );
}

/**
 * Finds files that define a name from the query. A plain word may match by chance, so it counts only in the title, and
 * for less.
 */
export function byDefinitions({ names }: Query, filter: readonly object[]): object {
  const distinctive = [...names]
    .filter(([, { isCode, isInTitle }]) => isCode || isInTitle)
    .slice(0, MAX_TERMS.names);
  return anyOf(
    distinctive.map(([name, { isCode }]) => hasTerm("definition", name, isCode ? 1 : 0.3)),
    filter,
  );
}

export function byPathWords({ terms }: Query, filter: readonly object[]): object {
  const clauses = [...terms.all].map(([term, boost]) => ({
    term: { pathTerms: { value: tokenOf("text", term), boost } },
  }));
  return anyOf(clauses, filter);
}

/**
 * Finds files with a quotation's punctuation and words. The first and last word may be partial, so they are optional.
 */
export function byQuote(quote: string, filter: readonly object[]): object {
  const clauses = (text: string): object[] =>
    [...new Set(termsOfText(text))].map((term) => hasTerm("text", term));
  const [should, must] = [
    clauses(quote),
    clauses(quote.replace(/^[\p{L}\p{M}\p{N}_]+|[\p{L}\p{M}\p{N}_]+$/gu, "")),
  ];
  const marks = marksOf(quote).map((mark) => ({ term: { marks: mark } }));
  return {
    bool: { should, must, minimum_should_match: Number(should.length > 0), filter: [...filter, ...marks] },
  };
}

/** Returns the query's vector, if the cluster has a k-NN field for its model. */
export async function meaningForKnn(
  { models }: Layout,
  question: Question,
  stored: readonly (string | undefined)[] = models,
): Promise<Meaning | undefined> {
  const meaning = models.length > 0 ? await question.meaning(stored) : undefined;
  return typeof meaning === "object" && models.includes(meaning.model.id) ? meaning : undefined;
}

/** Finds the files with the nearest chunks. This search needs the k-NN plugin. */
export function byMeaning({ model, vector }: Meaning, k: number, filter: readonly object[]): object {
  const [bytes] = knnVectors(encodeVector(vector), vector.length, 1);
  const knn = {
    [`chunks.${model.id}`]: { vector: bytes, k, ...(filter.length > 0 && { filter: { bool: { filter } } }) },
  };
  return { nested: { path: "chunks", score_mode: "max", query: { knn } } };
}

/** The request's filters, as far as the cluster can apply them. */
export function filtersOf({ fileTypes, directories, chunkTypes }: Question): object[] {
  const lists = {
    types: fileTypes.map(endingOf),
    folders: directories.map((path) => splitTeamPath(path)?.path ?? path),
    kinds: chunkTypes,
  };
  return Object.entries(lists).flatMap(([field, values]) =>
    values.length === 0 || values.some((value) => value === "") ? [] : { terms: { [field]: values } },
  );
}
