import { Keyboard, Moon, Sun, SunMoon } from "lucide-react";
import { type MouseEvent, type ReactNode, useState } from "react";
import { useWorkspace } from "../api/client.js";
import { indexProgress, isIndexBusy, isServerLost, streamProblem } from "../api/live.js";
import icon from "../icon.svg";
import { IconButton } from "../parts/controls.js";
import { Spinner } from "../parts/notices.js";
import { percent } from "../parts/wording.js";
import { draftOf, hashOf, routeOf, VIEWS, type View } from "../state/address.js";
import { currentRoute, go, useRoute } from "../state/route.js";
import { persistentStore, useStore } from "../state/store.js";
import { STAGE_LABELS } from "../status/progress.js";
import { ShortcutList, useShortcuts } from "./shortcuts.js";

export const VIEW_LABELS: Readonly<Record<View, string>> = {
  compose: "Compose",
  search: "Search",
  status: "Status",
  review: "Review",
};

const THEMES = [
  { value: "", name: "the system's", icon: SunMoon },
  { value: "light", name: "light", icon: Sun },
  { value: "dark", name: "dark", icon: Moon },
] as const;

const theme = persistentStore("theme");
const applyTheme = (): void => document.documentElement.setAttribute("data-theme", theme.value);
theme.subscribe(applyTheme);
applyTheme();

export function folderName(root: string): string {
  return root.split(/[\\/]/).findLast(Boolean) ?? (root || "Team index");
}

/** Opens the same view in another workspace, which has its own draft. Empty text means the server's first workspace. */
export function openWorkspace(workspace: string): void {
  const route = currentRoute();
  go({ ...routeOf(""), ...draftOf(route), view: route.view, workspace });
}

export function Header({ roots }: { roots: readonly string[] }): ReactNode {
  const [workspace, route, chosen] = [useWorkspace(), useRoute(), useStore(theme)];
  const [showsKeys, setShowsKeys] = useState(false);
  useShortcuts(() => setShowsKeys(true));
  const at = Math.max(
    0,
    THEMES.findIndex(({ value }) => value === chosen),
  );
  const [now = THEMES[0], next = THEMES[0]] = THEMES.slice(at);
  const follow = (event: MouseEvent, view: View): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go({ view });
  };
  return (
    <header className="top">
      <img src={icon} alt="repobrief" width={22} height={22} />
      <WorkspaceName roots={roots} />
      <nav aria-label="Views">
        {VIEWS.filter((view) => view !== "review" || workspace !== "").map((view) => (
          <a
            key={view}
            href={hashOf({ ...route, view })}
            aria-current={view === route.view && "page"}
            onClick={(event) => follow(event, view)}
          >
            {VIEW_LABELS[view]}
          </a>
        ))}
      </nav>
      <ConnectionStatus />
      <IconButton
        icon={now.icon}
        label={`Theme: ${now.name}. Switch to ${next.name}`}
        onClick={() => theme.set(next.value)}
      />
      <IconButton
        icon={Keyboard}
        label="Keyboard shortcuts"
        className="icon wide-only"
        onClick={() => setShowsKeys(true)}
      />
      {showsKeys && <ShortcutList onClose={() => setShowsKeys(false)} />}
    </header>
  );
}

function WorkspaceName({ roots }: { roots: readonly string[] }): ReactNode {
  const workspace = useWorkspace();
  const all = [...new Set([...roots, workspace])];
  if (all.length === 1)
    return (
      <span className="workspace" title={workspace}>
        {folderName(workspace)}
      </span>
    );
  const hasDuplicateNames = new Set(all.map(folderName)).size < all.length;
  return (
    <select
      className="workspace"
      aria-label="Workspace"
      value={workspace}
      onChange={({ target }) => openWorkspace(target.value)}
    >
      {all.map((root) => (
        <option key={root} value={root}>
          {hasDuplicateNames ? root : folderName(root)}
        </option>
      ))}
    </select>
  );
}

function ConnectionStatus(): ReactNode {
  const [now, lost, problem] = [useStore(indexProgress), useStore(isServerLost), useStore(streamProblem)];
  const trouble = lost ? "No server" : problem && "Not live";
  const step = now.steps.find(({ stage }) => stage === "indexing") ?? now.steps[0];
  const isBusy = isIndexBusy(now) && !trouble;
  const doing = step ? `${STAGE_LABELS[step.stage]} ${percent(step.done / step.total)}` : "Indexing";
  return (
    <span className="pulse">
      {isBusy ? <Spinner /> : <span className={trouble ? "dot lost" : "dot live"} />}
      <span className="pulse-text">{isBusy ? doing : trouble || "Live"}</span>
    </span>
  );
}
