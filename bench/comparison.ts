import { formatNumber } from "../src/text/wording.js";
import type { Row } from "./measure.js";

export interface Pair {
  job: string;
  ours: Row;
  theirs: Row;
}

/** A job, our row and the peer's. */
const JOBS = [
  ["First answer", "First pack", "repomix --compress"],
  ["Full index", "Index", "codegraph init"],
  ["Its memory", "Index, memory", "codegraph init, memory"],
  ["Its disk", "Index, disk", "codegraph init, disk"],
  ["Index after one edit", "Index after one edit", "codegraph sync"],
  ["Search, new process", "Search", "codegraph explore"],
  ["Rare literal, server", "Server grep", "rg"],
  ["Rare literal, server", "Server grep", "zoekt"],
] as const;

/** Returns the pairs for which this run has both measurements. */
export function pairsAmong(rows: readonly Row[]): Pair[] {
  return JOBS.flatMap(([job, ...names]) => {
    const [ours, theirs] = names.map((name) => rows.find((row) => row.name === name && row.value > 0));
    return ours && theirs ? { job, ours, theirs } : [];
  });
}

export function figureOf({ value, unit }: Pick<Row, "value" | "unit">): string {
  if (unit === "ms" && value >= 1000) return `${(value / 1000).toFixed(value < 10_000 ? 2 : 0)} s`;
  return `${value < 100 ? value.toFixed(1) : formatNumber(value)} ${unit}`;
}

export function describePair({ job, ours, theirs }: Pair): string {
  const ratio = (theirs.value / ours.value).toFixed(1);
  return `${job.padEnd(24)}${figureOf(ours).padStart(9)} against ${figureOf(theirs)} for ${theirs.name}: ${ratio}x`;
}

const [WIDTH, LABELS, BARS, PAIR_HEIGHT] = [720, 160, 340, 46];

/** Two bars for each pair, with the longer at full length. It has its own background, for light and dark pages. */
export function chartOf(pairs: readonly Pair[]): string {
  const height = pairs.length * PAIR_HEIGHT + 14;
  const groups = pairs.map(({ job, ours, theirs }, at) => {
    const top = 12 + at * PAIR_HEIGHT;
    const bar = (row: Row, name: string, y: number, colour: string): string => {
      const length = Math.max(2, Math.round((BARS * row.value) / Math.max(ours.value, theirs.value)));
      const label = `<text x="${LABELS + length + 6}" y="${y + 12}">${figureOf(row)}  ${name}</text>`;
      return `<rect x="${LABELS}" y="${y}" width="${length}" height="15" fill="${colour}"/>${label}`;
    };
    const peer = theirs.name.replace(/,.*/, "");
    return `<text x="12" y="${top + 21}">${job}</text>${bar(ours, "repobrief", top, "#1f6feb")}${bar(theirs, peer, top + 18, "#adb5bd")}`;
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" font-family="sans-serif" font-size="13" fill="#1f2328">`,
    "<title>repobrief beside its peers. Shorter is better.</title>",
    `<rect width="${WIDTH}" height="${height}" fill="#fff"/>`,
    ...groups,
    "</svg>\n",
  ].join("\n");
}
