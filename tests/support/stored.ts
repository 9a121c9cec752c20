import { join } from "node:path";
import { withDatabase } from "../../src/store/database.js";
import { IndexFolder } from "../../src/store/index-folder.js";
import { layoutOf } from "../../src/store/layout.js";

/** One transaction on a database, as another process might make it. */
export function writeDatabase(file: string, action) {
  withDatabase(file, (database) => database.write(() => action(database)));
}

/** The block files of a workspace's index whose names start so. */
export function indexFiles(home: string, root: string, prefix = "") {
  const folder = new IndexFolder(layoutOf(home, root).index);
  return folder.list(prefix).map((name) => join(folder.path, `${name}.bin`));
}

/** How many documents the segments of one kind hold on disk, in use or not. */
export function storedDocuments(home: string, root: string, kind: "search" | "vectors") {
  const folder = new IndexFolder(layoutOf(home, root).index);
  const counts = folder.list(`${kind}-`).map((name) => folder.open(name).int32("keys").length / 2);
  folder.close();
  return counts.reduce((total, count) => total + count, 0);
}
