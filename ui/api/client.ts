import { QueryClient } from "@tanstack/react-query";
import { createTRPCClient, httpLink, TRPCClientError } from "@trpc/client";
import type { inferRouterInputs, inferRouterOutputs } from "@trpc/server";
import { createContext, useContext } from "react";
import type { Notice } from "../../src/core/notice.js";
import type { handlerRouter } from "../../src/http/trpc.js";
import { send, token, urlOf } from "./session.js";

type Router = typeof handlerRouter;
export type Inputs = inferRouterInputs<Router>["context"] & inferRouterInputs<Router>["page"];
export type Replies = inferRouterOutputs<Router>["context"] & inferRouterOutputs<Router>["page"];

/** Calls are not batched, so that a slow call delays no other and each can be cancelled. */
export const api = createTRPCClient<Router>({
  links: [httpLink({ url: urlOf("trpc"), methodOverride: "POST", fetch: send })],
});

export const queryClient = new QueryClient({
  defaultOptions: {
    // An answer stays fresh until the server reports a change. The server is local, so calls also run offline.
    queries: { staleTime: Number.POSITIVE_INFINITY, gcTime: 60_000, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

// A new token may belong to another server, so the cached answers are dropped.
token.subscribe(() => queryClient.clear());

export const WorkspaceContext = createContext("");

export function useWorkspace(): string {
  return useContext(WorkspaceContext);
}

/** Whether the call failed without any reply from the server. */
export function isUnreachable(error: unknown): boolean {
  return error instanceof TRPCClientError && error.data === undefined;
}

/** Whether the request itself is invalid, so that retrying it cannot help. */
export function isBadRequest(error: unknown): boolean {
  return error instanceof TRPCClientError && error.data?.code === "BAD_REQUEST";
}

/** The message without the advice for the command line, and the remedy that stands for that. */
export function noticeOf(error: unknown): Pick<Notice, "message" | "remedy"> {
  const remedy: Notice["remedy"] = error instanceof TRPCClientError ? error.data?.remedy : undefined;
  const message = messageOf(error);
  return { message: remedy?.advice ? message.slice(0, -remedy.advice.length).trimEnd() : message, remedy };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
