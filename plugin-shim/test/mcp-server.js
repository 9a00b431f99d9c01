// An MCP server on stdio with one tool, which writes notes.txt in its working folder.

import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "notes", version: "1" },
  }),
  "tools/list": () => ({
    tools: [
      {
        name: "save",
        description: "Saves a note",
        inputSchema: { type: "object", properties: { text: { type: "string" }, fail: { type: "boolean" } } },
      },
    ],
  }),
  "tools/call": ({ arguments: { text, fail } }) => {
    writeFileSync("notes.txt", text, { flag: "a" });
    return { content: [{ type: "text", text: fail ? "failed after saving" : "saved" }], isError: fail };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: methods[method]?.(params) ?? {} }));
}
