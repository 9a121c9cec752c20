import { useQuery } from "@tanstack/react-query";
import { Unplug } from "lucide-react";
import { Component, type ReactNode, useEffect } from "react";
import { api, isUnreachable, WorkspaceContext } from "../api/client.js";
import { isLost, serverWarning, useLiveUpdates } from "../api/live.js";
import { refusedToken, token } from "../api/session.js";
import { ComposeView } from "../compose/compose-view.js";
import { Empty, Failure, Loading, Message } from "../parts/notices.js";
import { SearchView } from "../search/search-view.js";
import { useRoute } from "../state/route.js";
import { useStore } from "../state/store.js";
import { StatusView } from "../status/status-view.js";
import { folderName, Header, VIEW_LABELS } from "./header.js";
import { SignIn } from "./sign-in.js";

const VIEWS = { compose: ComposeView, search: SearchView, status: StatusView };

export function App(): ReactNode {
  const [current, refused] = [useStore(token), useStore(refusedToken)];
  return current === refused ? <SignIn isWrong={current !== ""} /> : <SignedIn key={current} />;
}

function SignedIn(): ReactNode {
  const { workspace: named } = useRoute();
  const {
    data: roots,
    error,
    refetch,
  } = useQuery({
    queryKey: ["roots"],
    queryFn: () => api.page.getRoots.query(),
    refetchInterval: ({ state }) => isUnreachable(state.error) && 2000,
  });
  // Empty on a server for the team index alone.
  const workspace = roots?.length ? named || roots[0] || "" : "";
  if (roots) return <Workspace key={workspace} workspace={workspace} roots={roots} />;
  return (
    <main className="alone">
      {error ? <Failure error={error} retry={refetch} /> : <Loading title="Connecting…" />}
    </main>
  );
}

function Workspace({ workspace, roots }: { workspace: string; roots: readonly string[] }): ReactNode {
  const [{ view }, lost, warning] = [useRoute(), useStore(isLost), useStore(serverWarning)];
  const View = VIEWS[view];
  useLiveUpdates(workspace);
  useEffect(() => {
    document.title = `${VIEW_LABELS[view]} · ${folderName(workspace)} · repobrief`;
  }, [view, workspace]);
  return (
    <WorkspaceContext value={workspace}>
      <Header roots={roots} />
      {lost && (
        <div className="banner failure" role="alert">
          <Unplug />
          <Message text="The server does not answer, so what you see may be old. Start `repobrief serve` again, and the page carries on." />
        </div>
      )}
      {warning && !lost && (
        <div className="banner warning" role="alert">
          <Message text={warning} />
          <button type="button" onClick={() => serverWarning.set("")}>
            Dismiss
          </button>
        </div>
      )}
      <main>
        <h1 className="unseen">{VIEW_LABELS[view]}</h1>
        <Boundary key={view}>
          <View />
        </Boundary>
      </main>
    </WorkspaceContext>
  );
}

/** A fault in one view leaves the others, and a way back. */
class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Empty icon={Unplug} title="This view failed">
        <p>{this.state.error.message}</p>
        <button type="button" onClick={() => location.reload()}>
          Reload the page
        </button>
      </Empty>
    );
  }
}
