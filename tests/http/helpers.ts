import { bearerToken, createContextHandler } from "../../src/server.js";
import { folder, newService } from "../support/workspace.js";

export const FILES = {
  "src/upload.ts": "export function retryUpload() {}\n",
  "src/main.ts": "import { retryUpload } from './upload';\nretryUpload();\n",
};

/** A handler over one workspace. `send` takes a line such as `POST /path`, and has the token. */
export function served({
  workspace = folder(FILES),
  roots = [workspace.root],
  home = undefined,
  ...options
} = {}) {
  const service = newService({ roots, ...(home && { home }) });
  const handle = createContextHandler(service, { authenticate: bearerToken("secret"), ...options });
  const send = (line: string, body?, { headers = {}, ...init } = {}) => {
    const [method, path] = line.split(" ");
    const url = `http://localhost:1${path.startsWith("/") ? "" : "/api/context/"}${path}`;
    const isRaw = typeof body === "string" || body instanceof ReadableStream;
    return handle(
      new Request(url, {
        method,
        body: isRaw ? body : JSON.stringify(body),
        duplex: "half",
        headers: { authorization: "Bearer secret", "content-type": "application/json", ...headers },
        ...init,
      }),
    );
  };
  const json = async (...args) => (await send(...args)).json();
  /** The status, and the error's code if there is one. */
  const outcome = async (...args) => {
    const response = await send(...args);
    const { error } = await response.json();
    return [response.status, error?.data?.reason ?? error?.code].filter(Boolean).join(" ");
  };
  return { workspace, service, handle, send, json, outcome };
}
