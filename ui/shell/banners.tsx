import { Unplug, X } from "lucide-react";
import type { ReactNode } from "react";
import { useWorkspace } from "../api/client.js";
import { isServerLost, serverWarning, streamProblem } from "../api/live.js";
import { IconButton } from "../parts/controls.js";
import { Message, RemedyButton } from "../parts/notices.js";
import { announce, news } from "../state/news.js";
import { isStorageFull, useStore } from "../state/store.js";
import { folderName, openWorkspace } from "./header.js";

export function Banners({ roots }: { roots: readonly string[] }): ReactNode {
  const [lost, problem, warning] = [useStore(isServerLost), useStore(streamProblem), useStore(serverWarning)];
  const [workspace, isFull, [defaultRoot]] = [useWorkspace(), useStore(isStorageFull), roots];
  if (lost)
    return (
      <div className="banner failure" role="alert">
        <Unplug />
        <Message text="The server does not answer, so what you see may be old. Start `repobrief serve` again, and the page carries on." />
      </div>
    );
  return (
    <>
      {problem && (
        <div className="banner failure" role="alert">
          <Message text={`Changes are not followed, so what you see may be old. ${problem}`} />
          {defaultRoot && !roots.includes(workspace) && (
            <button type="button" onClick={() => openWorkspace("")}>
              Open {folderName(defaultRoot)}
            </button>
          )}
        </div>
      )}
      {warning && (
        <div className="banner warning" role="alert">
          <Message text={warning} />
          <button type="button" onClick={() => serverWarning.set("")}>
            Dismiss
          </button>
        </div>
      )}
      {isFull && (
        <div className="banner warning" role="alert">
          <Message text="The browser has no room to keep your work, so a reload may lose it. Save the selection, or copy the address." />
          <button type="button" onClick={() => isStorageFull.set(false)}>
            Dismiss
          </button>
        </div>
      )}
    </>
  );
}

export function News(): ReactNode {
  const { text, remedy } = useStore(news);
  return (
    <div className="news" aria-live="polite">
      {text && (
        <p className="card">
          {text} <RemedyButton remedy={remedy} />
          <IconButton icon={X} label="Dismiss" onClick={() => announce("")} />
        </p>
      )}
    </div>
  );
}
