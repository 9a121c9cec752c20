import { Lines } from "../../../text/lines.js";
import { addUnits, layoutBreaks, type Unit } from "../../breaks.js";
import { chunkLines } from "../../chunks.js";
import type { Reader } from "../../grammar.js";
import { braces } from "../../notation.js";
import { plainOutline } from "../../plain.js";
import { cssUnits, jsonUnits, tomlUnits, yamlUnits } from "./units.js";

/** A larger file holds data records, and a chunk for each would only swell the index. */
const MAX_LENGTH = 200_000;

function reader(name: string, extensions: string, unitsOf: (lines: Lines) => Unit[]): Reader {
  const read: Reader["read"] = async (text) => {
    if (text.length > MAX_LENGTH) return plainOutline(text);
    const lines = new Lines(text);
    const breaks = layoutBreaks(lines);
    addUnits(breaks, unitsOf(lines));
    return { symbols: [], imports: [], exports: [], chunks: chunkLines(lines, breaks) };
  };
  return { name, language: name, extensions: extensions.split(" "), notation: braces(), isData: true, read };
}

export const yaml = reader("yaml", ".yaml .yml", yamlUnits);
export const toml = reader("toml", ".toml", tomlUnits);
export const json = reader("json", ".json .jsonc .json5", jsonUnits);
export const css = reader("css", ".css", cssUnits);
export const scss = reader("scss", ".scss", cssUnits);
export const less = reader("less", ".less", cssUnits);
