import type { FormatName } from "../../config/names.js";
import type { Format } from "./format.js";
import { markdown } from "./markdown.js";
import { plain } from "./plain.js";
import { xml } from "./xml.js";

export const FORMATS: Record<FormatName, Format> = { xml, markdown, plain };
