import type { Framework } from "../rule.js";
import { CLIENTS } from "./clients.js";
import { CONVENTIONAL_ROUTES } from "./conventional-routes.js";
import { EVENTS } from "./events.js";
import { HELPERS } from "./helpers.js";
import { LARAVEL } from "./laravel.js";
import { NAMES } from "./names.js";
import { PYTHON_WEB } from "./python-web.js";
import { RAILS_ROUTES } from "./rails-routes.js";
import { ROUTERS } from "./routes.js";
import { RPC } from "./rpc.js";
import { SCHEMAS } from "./schemas.js";
import { TEMPLATES } from "./templates.js";

/** Servers come before clients, since a call that declares a route is not a request. */
export const FRAMEWORKS: readonly Framework[] = [
  RAILS_ROUTES,
  PYTHON_WEB,
  LARAVEL,
  CONVENTIONAL_ROUTES,
  ROUTERS,
  CLIENTS,
  RPC,
  EVENTS,
  NAMES,
  SCHEMAS,
  TEMPLATES,
  HELPERS,
].flatMap((table) => Object.values(table));
