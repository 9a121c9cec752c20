/** A folder with all of these is git's own, whatever its name: a bare repository, or a submodule's store. */
export const GIT_FOLDER_ENTRIES: readonly string[] = ["HEAD", "objects", "refs"];
