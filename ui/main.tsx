import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { queryClient } from "./api/client.js";
import { signInByLink } from "./api/session.js";
import { App } from "./shell/app.js";
import { followAddress } from "./state/route.js";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/shell.css";
import "./styles/code.css";
import "./styles/compose.css";
import "./styles/tree.css";
import "./styles/search.css";
import "./styles/status.css";
import "./styles/team.css";

await followAddress(signInByLink);
createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
);
