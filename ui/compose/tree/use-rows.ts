import { keepPreviousData, useQueries, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api, type Replies, useWorkspace } from "../../api/client.js";
import { parentOf } from "../../state/choices.js";
import { useRoute } from "../../state/route.js";
import { Store, useStore } from "../../state/store.js";

type Listing = Replies["getFolder"];

export type Row = Listing["entries"][number] & {
  /** The depth in the tree, which is 1 for the root. */
  level: number;
  /** The row's position among its siblings, counted from 1. */
  position: number;
  siblings: number;
  isOpen: boolean;
  isLoading: boolean;
};

export interface Rows {
  /** Undefined until the first listing has arrived. */
  rows: Row[] | undefined;
  /** The number of matching files beyond those listed. */
  unlisted: number;
  error: Error | undefined;
  setOpen(path: string, isOpen: boolean): void;
}

/** The open folders, by workspace. They are kept outside the component so that they survive a change of view. */
const openFolders = new Store<Readonly<Record<string, readonly string[]>>>({});
const ONLY_ROOT = [""];

function combine(results: readonly { data?: Listing; error: Error | null }[]): {
  listings: (Listing | undefined)[];
  error: Error | undefined;
} {
  return {
    listings: results.map(({ data }) => data),
    error: results.find(({ error }) => error)?.error ?? undefined,
  };
}

/** Returns the visible rows of the tree, or the files that match `find`. Only open folders are fetched. */
export function useRows(find: string): Rows {
  const [workspace, model] = [useWorkspace(), useRoute().model || undefined];
  const all = useStore(openFolders)[workspace] ?? ONLY_ROOT;
  const open = useMemo(() => {
    const isReached = (path: string): boolean =>
      all.includes(path) && (path === "" || isReached(parentOf(path)));
    return all.filter(isReached);
  }, [all]);
  const { listings, error } = useQueries({
    queries: open.map((path) => ({
      queryKey: ["folder", workspace, path, model],
      queryFn: ({ signal }: { signal: AbortSignal }) =>
        api.page.getFolder.query({ workspace, path, model }, { signal }),
    })),
    combine,
  });
  const finding = useQuery({
    queryKey: ["find", workspace, find, model],
    queryFn: ({ signal }) => api.page.getFolder.query({ workspace, find, model }, { signal }),
    enabled: find !== "",
    placeholderData: find === "" ? undefined : keepPreviousData,
  });
  const found = finding.data;
  const rows = useMemo(() => {
    if (find !== "") return found && rowsOf(found, 1, new Map());
    const byPath = new Map(open.map((path, at) => [path, listings[at]]));
    const top = byPath.get("");
    return top && rowsOf({ ...top, entries: top.entries.length > 0 ? [rootOf(top)] : [] }, 1, byPath);
  }, [find, found, open, listings]);
  return {
    rows,
    unlisted: found ? found.total - found.entries.length : 0,
    error: finding.error ?? error,
    setOpen(path, isOpen): void {
      // The root stays open, since its totals come from its listing.
      if (path === "") return;
      openFolders.set({
        ...openFolders.value,
        [workspace]: [...all.filter((each) => each !== path), ...(isOpen ? [path] : [])],
      });
    },
  };
}

function rootOf({ entries }: Listing): Listing["entries"][number] {
  return {
    path: "",
    type: "directory",
    fileCount: entries.reduce((total, { fileCount }) => total + fileCount, 0),
    tokens: entries.reduce((total, { tokens }) => total + tokens, 0),
    isEstimate: entries.some(({ isEstimate }) => isEstimate),
  };
}

function rowsOf({ entries }: Listing, level: number, open: ReadonlyMap<string, Listing | undefined>): Row[] {
  return entries.flatMap((entry, at) => {
    const isOpen = entry.type === "directory" && open.has(entry.path);
    const inside = isOpen ? open.get(entry.path) : undefined;
    const row = {
      ...entry,
      level,
      position: at + 1,
      siblings: entries.length,
      isOpen,
      isLoading: isOpen && !inside,
    };
    return [row, ...(inside ? rowsOf(inside, level + 1, open) : [])];
  });
}
