import { relativePath } from "../../../core/current-folder.js";
import { roleOf } from "../../../core/file-role.js";
import type { CorpusFile } from "../../../core/files.js";
import { shownPath } from "../../../text/shown-path.js";
import { listSome } from "../../../text/wording.js";
import type { PackContext } from "../../pack-context.js";
import type { Part } from "./part.js";

const MAX = { files: 100, methods: 30 };

export interface RpcService {
  name: string;
  methods: string[];
  /** The path of the `.proto` file, as it is shown. */
  path: string;
}

/** Finds the services of Protocol Buffers, which are an application's routes where it speaks gRPC or Connect. */
export async function findServices(
  files: readonly CorpusFile[],
  { loader, corpus }: PackContext,
): Promise<RpcService[]> {
  const schemas = files.filter(
    ({ path }) => path.endsWith(".proto") && roleOf(relativePath(corpus, path)) === "source",
  );
  return (await loader.withOutlines(schemas.slice(0, MAX.files))).flatMap(({ file, outline: { symbols } }) =>
    symbols
      .filter(({ kind }) => kind === "interface")
      .map(({ name }) => ({
        name,
        methods: symbols.filter(({ parent }) => parent === name).map((method) => method.name),
        path: shownPath(corpus, file.path),
      })),
  );
}

export function servicesPart(services: readonly RpcService[]): Part {
  const write = (level: number): string => {
    const most = Math.max(0, level - services.length) + 1;
    const rows = services
      .slice(0, level)
      .map(({ name, methods, path }) => `${name} | ${listSome(methods, most)} | ${path}`);
    return [...rows, ...(level < services.length ? [`… ${services.length - level} more`] : [])].join("\n");
  };
  return { name: "rpc services", levels: services.length > 0 ? services.length + MAX.methods : 0, write };
}
