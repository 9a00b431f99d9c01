// `tracelet mcp`: the core's tools for any MCP client, over stdio. Its help is in core/cli/mcp.go.

import { statSync } from "node:fs";
import { resolve } from "node:path";
import { PassThrough } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { ProtocolError, ProtocolErrorCode, Server, type Tool } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { version } from "../../package.json";
import { Client, CoreError } from "../js/client.ts";
import { TOOLS } from "../js/tools.ts";

/** An instance holds tens of megabytes, and most sessions call a tool seldom. */
const KEEP_MS = 120_000;

const tools: Tool[] = TOOLS.map(({ name, description, input_schema, writes }) => ({
  name,
  description,
  inputSchema: input_schema as Tool["inputSchema"],
  annotations: { readOnlyHint: !writes, idempotentHint: true, openWorldHint: false },
}));

function server(core: Client, dir: string): Server {
  const mcp = new Server({ name: "tracelet", version }, { capabilities: { tools: {} } });
  const unload = setTimeout(() => void core.close(), KEEP_MS).unref();
  mcp.setRequestHandler("tools/list", () => ({ tools }));
  mcp.setRequestHandler("tools/call", async ({ params }) => {
    unload.refresh();
    try {
      const { text, failed } = await core.call("call_tool", {
        dir,
        name: params.name,
        arguments: params.arguments ?? {},
      });
      return { content: [{ type: "text", text }], isError: failed ?? false };
    } catch (cause) {
      const unknownTool = cause instanceof CoreError && cause.code === "usage";
      throw unknownTool ? new ProtocolError(ProtocolErrorCode.InvalidParams, cause.message) : cause;
    }
  });
  return mcp;
}

/** The SDK closes its transport when stdout breaks or a message is too large, and would leave the server running but deaf. */
class Transport extends StdioServerTransport {
  stopped?: () => void;

  override async close(): Promise<void> {
    await super.close();
    this.stopped?.();
  }
}

/** Serves the work tree that holds a folder, until stdin ends or the transport gives up. */
export async function serve(folder: string): Promise<void> {
  const dir = resolve(folder);
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`there is no folder ${folder}`);
  const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
  const core = new Client({ module: beside("tracelet.wasm"), worker: beside("worker.cjs") });
  // The transport drops the requests under way when its input ends, so it is not told of the end.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  const transport = new Transport(input);
  const connection = serveStdio(() => server(core, dir), {
    transport,
    onerror: (error) => console.error(`tracelet: ${error.message}`),
  });
  await new Promise<void>((done) => {
    transport.stopped = done;
    process.stdin.once("end", done).once("error", done);
  });
  await setImmediate();
  await core.close();
  await setImmediate();
  await new Promise((done) => process.stdout.write("", done));
  await connection.close();
}
