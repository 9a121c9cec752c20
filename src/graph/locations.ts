import { posix } from "node:path";
import { folderOf } from "../core/paths.js";
import type { Module } from "./linker.js";

/** Resolves a path against a folder. A path that leaves the root keeps its `..`, and so names no file. */
export function pathFrom(folder: string, ...relative: string[]): string {
  return posix.join(folder, ...relative).replace(/^\.(\/|$)|\/$/g, "");
}

/** Lists the folder and then each folder above it, up to the root. */
export function upwardsFrom(folder: string): string[] {
  const folders = [folder];
  while (folders.at(-1) !== "") folders.push(folderOf(folders.at(-1) ?? ""));
  return folders;
}

/** Returns the candidates that share the most leading folders with `path`. */
export function nearestTo(path: string, candidates: readonly string[]): string[] {
  for (const folder of upwardsFrom(folderOf(path))) {
    const inside = candidates.filter((each) => folder === "" || each.startsWith(`${folder}/`));
    if (inside.length > 0) return inside.sort((a, b) => a.split("/").length - b.split("/").length);
  }
  return [];
}

/** Represents a file whose names are not looked up. */
export function plainModule(path: string, isGuessed: boolean): Module {
  return { paths: [path], isGuessed, member: () => undefined };
}
