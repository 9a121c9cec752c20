import { useQuery } from "@tanstack/react-query";
import { Unplug } from "lucide-react";
import { Component, type ReactNode, useEffect, useRef } from "react";
import { api, isUnreachable, useWorkspace, WorkspaceContext } from "../api/client.js";
import { useLiveUpdates } from "../api/live.js";
import { refusedToken, token } from "../api/session.js";
import { ComposeView } from "../compose/compose-view.js";
import { Empty, Failure, Loading } from "../parts/notices.js";
import { ReviewView } from "../review/review-view.js";
import { SearchView } from "../search/search-view.js";
import { useDraft } from "../state/draft.js";
import { useChoicesFollowCode } from "../state/followed.js";
import { announce } from "../state/news.js";
import { useRoute } from "../state/route.js";
import { useStore } from "../state/store.js";
import { StatusView } from "../status/status-view.js";
import { Banners, News } from "./banners.js";
import { folderName, Header, openWorkspace, VIEW_LABELS } from "./header.js";
import { SignIn } from "./sign-in.js";

const VIEWS = { compose: ComposeView, search: SearchView, status: StatusView, review: ReviewView };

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
  // The workspace is empty on a server that serves only the team index.
  const workspace = roots?.length ? named || roots[0] || "" : "";
  const defaultRoot = useRef<string>(undefined);
  useEffect(() => {
    if (!roots) return;
    const [before, now = ""] = [defaultRoot.current, roots[0]];
    defaultRoot.current = now;
    if (before === undefined || before === now || named) return;
    openWorkspace("");
    announce(
      `The server now serves ${folderName(now)}. Your work in ${folderName(before)} is kept for when it is served again.`,
    );
  }, [roots, named]);
  if (roots) return <Workspace key={workspace} workspace={workspace} roots={roots} />;
  return (
    <main className="alone">
      {error ? <Failure error={error} retry={refetch} /> : <Loading title="Connecting…" />}
    </main>
  );
}

function Workspace({ workspace, roots }: { workspace: string; roots: readonly string[] }): ReactNode {
  useLiveUpdates(workspace);
  return (
    useDraft(workspace) && (
      <WorkspaceContext value={workspace}>
        <Views roots={roots} />
      </WorkspaceContext>
    )
  );
}

function Views({ roots }: { roots: readonly string[] }): ReactNode {
  const [workspace, route] = [useWorkspace(), useRoute()];
  // A server that serves only the team index has nothing to review.
  const view = workspace === "" && route.view === "review" ? "compose" : route.view;
  const View = VIEWS[view];
  useChoicesFollowCode();
  useEffect(() => {
    document.title = `${VIEW_LABELS[view]} · ${folderName(workspace)} · repobrief`;
  }, [view, workspace]);
  return (
    <>
      <Header roots={roots} />
      <Banners roots={roots} />
      <main>
        <h1 className="unseen">{VIEW_LABELS[view]}</h1>
        <ErrorBoundary key={view}>
          <View />
        </ErrorBoundary>
      </main>
      <News />
    </>
  );
}

/** Contains an error to one view, so that the other views still work. */
class ErrorBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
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
