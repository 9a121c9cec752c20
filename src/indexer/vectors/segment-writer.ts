import type { BlockWriter } from "../../core/blocks.js";
import type { Steps } from "../../core/steps.js";
import { dot } from "../../models/model.js";
import type { DocumentKey, UsedSegment } from "../../snapshot/documents.js";
import { NONE } from "../../snapshot/documents.js";
import { encodeVector, Vectors, widthOf } from "../../snapshot/vectors/codec.js";
import { sketchesOf } from "../../snapshot/vectors/sketch.js";
import type { VectorRow } from "../../snapshot/vectors/vector-segment.js";
import { PART_CHUNKS, VectorSegment } from "../../snapshot/vectors/vector-segment.js";
import { codeVersion } from "../code-versions.js";
import type { SegmentFormat } from "../segment-set.js";

/** The vectors of one document's chunks. */
export interface DocumentVectors {
  key: DocumentKey;
  /** The vectors in the layout of `codec.ts`, with zeros for a chunk that has none. */
  data: Uint8Array;
  /** How many chunks have no vector. */
  missing: number;
}

/** A merge holds all its sketches in memory, so it covers at most this many chunks. */
const MAX_MERGED_CHUNKS = 500_000;

export function vectorSegments(variant: string): SegmentFormat<VectorSegment> {
  return {
    kind: "vectors",
    version: codeVersion("vectors"),
    variant,
    read: (file) => new VectorSegment(file),
    merge: mergeVectorSegments,
    maxSize: MAX_MERGED_CHUNKS,
  };
}

export function writeVectorSegment(
  writer: BlockWriter,
  dimensions: number,
  documents: readonly DocumentVectors[],
): void {
  VectorSegment.writeColumns(
    writer,
    dimensions,
    documents.map((document) => rowOf(document, dimensions)),
  );
  const [parts, size] = [writer.startRecords("vectors"), PART_CHUNKS * widthOf(dimensions)];
  for (const { data } of documents)
    for (let at = 0; at < data.length; at += size) parts.add(data.subarray(at, at + size));
  parts.end();
}

function rowOf({ key, data, missing }: DocumentVectors, dimensions: number): VectorRow {
  const vectors = new Vectors(data, dimensions);
  const mean = vectors.total().map((value) => value / (vectors.count || 1));
  const meanLength = Math.sqrt(dot(mean, mean));
  return { key, missing, direction: encodeVector(mean), meanLength, sketches: sketchesOf(vectors, mean) };
}

function* mergeVectorSegments(writer: BlockWriter, used: readonly UsedSegment<VectorSegment>[]): Steps<void> {
  const rows: VectorRow[] = [];
  const parts = writer.startRecords("vectors");
  for (const { segment, files } of used) {
    for (const [document, row] of segment.rows().entries()) {
      if (files[document] === NONE) continue;
      for (let part = 0; part < segment.partCount(document); part++)
        parts.add(segment.part(document, part).bytes);
      if (rows.push(row) % 64 === 0) yield;
    }
  }
  parts.end();
  VectorSegment.writeColumns(writer, used[0]?.segment.dimensions ?? 0, rows);
}
