import type { FileLinks } from "../graph/file-links.js";
import type { Connection } from "./sqlite.js";

// Links are in block files, and nothing calls these. They go with the store's methods that name them.

export type LinkChange = never;

export const linkGeneration = (_index: Connection): string => "";
export const readLinks = (_index: Connection, _lastId: number): FileLinks[] => [];
export const writeLinks = (..._arguments: unknown[]): undefined => undefined;
