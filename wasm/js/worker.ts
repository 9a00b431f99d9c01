// The thread behind a Client. It answers each request before it reads the next.

import { parentPort, workerData } from "node:worker_threads";
import { compile } from "./compile.ts";
import { Instance, type Streams } from "./instance.ts";
import type { Request, WorkerSetup } from "./messages.ts";
import { surround } from "./programs.ts";

/** Linear memory never shrinks, so an instance that one large call has swollen is replaced. */
const memoryCeiling = 384 << 20;

/** The process's streams belong to the program that embeds the core. All that a method writes to stdout is progress. */
const streams: Streams = {
  read: () => 0,
  write(descriptor: number, from: Uint8Array): number {
    if (descriptor === 1) parentPort?.postMessage(Buffer.from(from).toString());
    return from.length;
  },
};

const setup: WorkerSetup = workerData;
const answered = new Int32Array(setup.answered);
let compiled: WebAssembly.Module | undefined;
let instance: Instance | undefined;

function load(): Instance {
  try {
    compiled ??= compile(setup.module);
    instance ??= new Instance(compiled, streams);
    return instance;
  } catch (cause) {
    throw new Error(`cannot load ${setup.module}: ${(cause as Error).message}`);
  }
}

function discard(): void {
  const old = instance;
  instance = undefined;
  old?.dispose();
}

function answer(method: string, params: string): string {
  try {
    const running = load();
    const text = running.call(method, params);
    if (running.memorySize > memoryCeiling) discard();
    return text;
  } catch (cause) {
    discard(); // After a trap, calls can seem to work on a heap that is half updated.
    return JSON.stringify({ error: { code: "internal", message: (cause as Error).message } });
  }
}

setup.port.on("message", (request: Request) => {
  if (request === "close") {
    discard();
    setup.port.close(); // Nothing else keeps the thread alive.
    return;
  }
  surround(request.surroundings);
  setup.port.postMessage(answer(request.method, request.params));
  Atomics.add(answered, 0, 1);
  Atomics.notify(answered, 0);
});

try {
  load();
} catch {
  // The first call tries again, and has a caller to tell.
}
