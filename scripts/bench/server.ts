// Answers the benchmark's calls through the client and its worker, as the plugin and the extension do.

import { join } from "node:path";
import { createInterface } from "node:readline";
import { Client } from "../../wasm/js/client.ts";

const dist = process.argv[2] ?? "";
const client = new Client({ module: join(dist, "tracelet.wasm"), worker: join(dist, "worker.cjs") });
const bare = process.memoryUsage.rss();

for await (const line of createInterface({ input: process.stdin })) {
  const { method, params } = JSON.parse(line);
  const began = performance.now();
  const answer = await client.call(method, params).then(
    (result) => ({ result }),
    (cause: Error) => ({ error: { message: cause.message } }),
  );
  console.log(JSON.stringify({ ms: performance.now() - began, added: process.memoryUsage.rss() - bare, answer }));
}
await client.close();
