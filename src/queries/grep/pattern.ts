import { RepobriefError } from "../../core/errors.js";
import { byCommand } from "../../core/notice.js";

export interface Pattern {
  text: string;
  regex: boolean;
  ignoreCase: boolean;
}

export function lineEndError(): RepobriefError {
  return new RepobriefError(
    "invalid_request",
    "The pattern holds a line end, but each line is searched alone.",
    "Search for one of its lines.",
    { remedy: byCommand("With --regex, $ is the end of a line and | divides alternatives.") },
  );
}
