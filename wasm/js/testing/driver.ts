// Usage: driver MODULE WORKER FOLDER SCENARIO
//
// Plays a scenario with a Client of the probe module, and prints what it saw
// as JSON. It is a program so that Bun can run it as well as Node. It never
// closes the Client unasked, so each run also shows that an idle one lets the
// process end.

import { mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isMainThread, Worker } from "node:worker_threads";
import { Client, type ClientOptions, type CoreError } from "../client.ts";
import { toCorePath } from "../paths.ts";

/** A Client with the methods of wasm/internal/conformance/probe. */
interface Probe extends Pick<Client, "warm" | "close"> {
  call(method: string, params: object): Promise<unknown>;
  callBlocking(method: string, params: object, timeoutMs: number): unknown;
}

const [module = "", worker = "", folder = "", scenario = ""] = process.argv.slice(2);
const patience = 100_000;

const open = (options: Partial<ClientOptions> = {}): Probe => new Client({ module, worker, ...options }) as Probe;
const probe = open();
const failure = ({ code, message }: CoreError): string => `${code}: ${message}`;
const outcome = (method: string, params: object = {}, client = probe): Promise<unknown> =>
  client.call(method, params).catch(failure);
const inTurn = (methods: string[], client = probe): Promise<unknown[]> =>
  Promise.all(methods.map((method) => outcome(method, {}, client)));

function blocking(method: string, params: object, timeoutMs: number, client = probe): unknown {
  try {
    return client.callBlocking(method, params, timeoutMs);
  } catch (error) {
    return failure(error as CoreError);
  }
}

const scenarios: Record<string, () => unknown> = {
  async conformance() {
    const failures: Record<string, unknown> = {};
    for (const name of (await probe.call("cases", {})) as string[]) {
      const dir = toCorePath(mkdtempSync(join(folder, "case-")));
      const setting = { dir, os: process.platform.replace("win32", "windows"), pid: process.pid };
      failures[name] = await outcome("case", { name, setting });
    }
    return failures;
  },
  order: () =>
    Promise.all(
      Array.from({ length: 300 }, (_, i) => (i % 7 === 3 ? blocking("count", {}, patience) : outcome("count"))),
    ),
  async nested() {
    if (!isMainThread) return blocking("count", {}, patience);
    const child = new Worker(process.argv[1] ?? "", { argv: process.argv.slice(2) });
    await new Promise((resolve) => child.on("exit", resolve));
    return undefined;
  },
  async text() {
    const name = 'é 🙂 "\\ \0 \n'.repeat(200_000);
    return (await probe.call("echo", { name })) === name;
  },
  async timeout() {
    const path = join(folder, "go");
    const late = blocking("await", { path }, 50);
    writeFileSync(path, "");
    return [late, await outcome("count")];
  },
  traps: () => inTurn(["count", "panic", "count", "count", "exit", "count", "recurse", "count"]),
  async descriptors() {
    const count = (): number => readdirSync("/dev/fd").length;
    await outcome("count");
    const before = count();
    for (let i = 0; i < 50; i++) await outcome("leak", { path: module });
    const held = count() - before;
    await outcome("panic");
    return { held, left: count() - before };
  },
  ceiling: () => Promise.all([100, 100, 250, 1].map((n) => outcome("hoard", { n }))),
  async churn() {
    const sizes = await inTurn(Array(1200).fill("churn"));
    return Math.max(...(sizes as number[]));
  },
  death() {
    const mortal = join(folder, "mortal.cjs");
    const script = `
      const { port } = require("node:worker_threads").workerData;
      const on = port.on.bind(port);
      let dying = false;
      port.on = (event, serve) => on(event, (request) => {
        dying ||= request.method === "die";
        if (dying) process.exit(7);
        else serve(request);
      });
      require(${JSON.stringify(worker)});`;
    writeFileSync(mortal, script);
    return inTurn(["count", "count", "die", "count", "count"], open({ worker: mortal }));
  },
  async missing() {
    const clients = [open({ module: join(folder, "no.wasm") }), open({ worker: join(folder, "no.cjs") })];
    for (const client of clients) client.warm();
    return Promise.all(clients.flatMap((c) => [blocking("count", {}, patience, c), outcome("count", {}, c)]));
  },
  async close() {
    await probe.close();
    const before = inTurn(["count", "count"]);
    await Promise.all([probe.close(), probe.close()]);
    return [...(await before), await outcome("count")];
  },
  warm() {
    probe.warm();
    return "ended";
  },
};

const seen = await scenarios[scenario]?.();
if (seen !== undefined) console.log(JSON.stringify(seen));
