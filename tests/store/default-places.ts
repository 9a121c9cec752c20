import { dataFolderFor, defaultHome } from "../../src/config/places.js";
import { useEnvironment } from "../semantic/helpers.js";
import { tempFolder } from "../support/workspace.js";

/** Has no home named, for a user whose own folder is a temporary one on every system. */
export function useDefaultPlaces(variables: Record<string, string> = {}) {
  const user = tempFolder();
  useEnvironment({
    REPOBRIEF_HOME: "",
    HOME: user,
    USERPROFILE: user,
    LOCALAPPDATA: "",
    XDG_CACHE_HOME: "",
    XDG_DATA_HOME: "",
    ...variables,
  });
  return { cache: defaultHome(), data: dataFolderFor() };
}
