/** Git's modes for the entries that are not files. */
export const SUBMODULE = "160000";
export const LINK = "120000";
