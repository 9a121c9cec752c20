export { bearerToken } from "./http/access.js";
export { createContextHandler, type HandlerOptions } from "./http/handler.js";
export { type AppRouter, contextRouter, type RouterContext } from "./http/trpc.js";
