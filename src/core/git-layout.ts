/** A folder with all these entries is a git directory, such as a bare repository, whatever its name. */
export const GIT_FOLDER_ENTRIES: readonly string[] = ["HEAD", "objects", "refs"];
