// The parts of the official SDK that are used. They are bundled separately, and `loadSdk` loads that bundle.
export {
  createMcpHandler,
  legacyStatelessFallback,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from "@modelcontextprotocol/server";
export { serveStdio } from "@modelcontextprotocol/server/stdio";
