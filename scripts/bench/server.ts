// Answers the benchmark's calls through the client and its worker, as the plugin and the extension do.
// Given no dist folder it only reads them, which shows what the host takes by itself.

import { join } from "node:path";
import { createInterface } from "node:readline";
import { Client } from "../../wasm/js/client.ts";

const dist = process.argv[2] ?? "";
const client = new Client({ module: join(dist, "tracelet.wasm"), worker: join(dist, "worker.cjs") });
for await (const line of createInterface({ input: process.stdin })) {
  const { method, params } = JSON.parse(line);
  const began = performance.now();
  const answer = await (dist ? client.call(method, params) : Promise.resolve({})).then(
    (result) => ({ result }),
    (cause: Error) => ({ error: { message: cause.message } }),
  );
  console.log(JSON.stringify({ ms: performance.now() - began, rss: process.memoryUsage.rss(), answer }));
}
await client.close();
