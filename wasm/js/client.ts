// The core as an object with typed methods. The module runs in a worker, so
// that its synchronous files and programs never hold up the caller's thread.

import { accessSync } from "node:fs";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import type { Code, Methods } from "./api.ts";
import type { Request, Surroundings, WorkerSetup } from "./messages.ts";
import { encodeParams } from "./paths.ts";

/** How a call fails. "timeout" comes only from `callBlocking`, and "cancelled" only from `cancel`. */
export class CoreError extends Error {
  override readonly name = "CoreError";
  readonly code: Code | "timeout" | "cancelled";

  constructor(code: CoreError["code"], message: string) {
    super(message);
    this.code = code;
  }
}

/** How far one stage of a slow call has come. */
export interface Progress {
  stage: string;
  done: number;
  total: number;
}

export interface ClientOptions {
  /** The absolute path of tracelet.wasm. */
  module: string;
  /** The absolute path of worker.cjs. */
  worker: string;
  /** Asked at each call. */
  surroundings?: () => Surroundings;
  /** Hears from the calls that were asked for their progress. */
  onProgress?: (progress: Progress) => void;
}

type Answer<R> = { result: R } | { error: { code: CoreError["code"]; message: string } };

interface Call {
  request: Request;
  settle(answer: Answer<unknown>): void;
}

interface Thread {
  worker: Worker;
  port: MessagePort;
  answered: Int32Array;
}

/** Calls the core's methods, one at a time and in the order made. */
export class Client {
  readonly #options: ClientOptions;
  /**
   * The calls without an answer, oldest first. All of them have been posted,
   * so the worker gets through them even while this thread is blocked.
   */
  readonly #calls: Call[] = [];
  readonly #onIdle: (() => void)[] = [];
  #thread: Thread | undefined;

  /** Loads nothing until the first call or `warm`. */
  constructor(options: ClientOptions) {
    this.#options = options;
  }

  /** Starts loading the module in the background. A failure shows in the next call. */
  warm(): void {
    try {
      this.#thread ??= this.#start();
      this.#holdProcess();
    } catch {
      // The next call tries again, and has a caller to tell.
    }
  }

  /** Runs a method. It rejects with a CoreError. */
  async call<M extends keyof Methods>(method: M, params: Methods[M]["params"]): Promise<Methods[M]["result"]> {
    return unwrap(await new Promise<Answer<unknown>>((settle) => this.#enqueue(method, params, settle)));
  }

  /**
   * Runs a method after the calls already made, and blocks this thread until
   * it is done. It throws a CoreError. A call that has timed out still runs.
   */
  callBlocking<M extends keyof Methods>(
    method: M,
    params: Methods[M]["params"],
    timeoutMs: number,
  ): Methods[M]["result"] {
    const deadline = performance.now() + timeoutMs;
    let answer: Answer<unknown> | undefined;
    this.#enqueue(method, params, (given) => {
      answer = given;
    });
    for (let thread = this.#thread; thread && !answer; ) {
      // Read before draining: an answer that comes in between then ends the wait at once.
      const seen = Atomics.load(thread.answered, 0);
      this.#drain(thread);
      const left = deadline - performance.now();
      if (answer || left <= 0) break;
      Atomics.wait(thread.answered, 0, seen, left);
    }
    if (!answer) throw new CoreError("timeout", `${method} did not finish within ${timeoutMs} ms`);
    return unwrap(answer);
  }

  /** Waits for the calls already made, then ends the worker. A later call starts another. */
  async close(): Promise<void> {
    while (this.#calls.length > 0) await new Promise<void>((resolve) => this.#onIdle.push(resolve));
    const thread = this.#thread;
    if (!thread) return;
    this.#thread = undefined;
    thread.worker.ref();
    await new Promise((resolve) => {
      thread.worker.once("exit", resolve);
      thread.port.postMessage("close" satisfies Request);
    });
  }

  /** Ends the worker at once, and fails every call without an answer. A later call starts another. */
  cancel(): void {
    const thread = this.#thread;
    this.#thread = undefined;
    thread?.port.removeAllListeners("message");
    void thread?.worker.terminate();
    while (this.#calls.length > 0) this.#answer({ error: { code: "cancelled", message: "the call was cancelled" } });
  }

  #enqueue(method: string, params: unknown, settle: Call["settle"]): void {
    const request = { method, params: encodeParams(params), surroundings: this.#options.surroundings?.() };
    this.#calls.push({ request, settle });
    if (this.#thread) this.#thread.port.postMessage(request);
    else this.#restart();
    this.#holdProcess();
  }

  /** Gives the unanswered calls to a new worker. */
  #restart(): void {
    try {
      this.#thread = this.#start();
      for (const call of this.#calls) this.#thread.port.postMessage(call.request);
    } catch (cause) {
      while (this.#calls.length > 0) this.#fail(`cannot start the worker: ${describe(cause)}`);
    }
  }

  #start(): Thread {
    // A worker reports a missing script through the event loop, which callBlocking does not run.
    accessSync(this.#options.worker);
    const { port1: port, port2 } = new MessageChannel();
    const setup: WorkerSetup = { module: this.#options.module, port: port2, answered: new SharedArrayBuffer(4) };
    // The embedding program's flags, such as --inspect, are not meant for the worker.
    const worker = new Worker(this.#options.worker, {
      workerData: setup,
      transferList: [port2],
      execArgv: [],
      // Its JavaScript keeps nothing between calls, and V8 would grow this space to 48 MB.
      resourceLimits: { maxYoungGenerationSizeMb: 6 },
    });
    const thread = { worker, port, answered: new Int32Array(setup.answered) };
    port.on("message", (text: string) => this.#answer(JSON.parse(text)));
    const { onProgress } = this.#options;
    if (onProgress) worker.on("message", (line: string) => onProgress(JSON.parse(line)));
    worker.on("error", (cause) => this.#bury(thread, describe(cause)));
    worker.on("exit", (status) => this.#bury(thread, `it ended with status ${status}`));
    return thread;
  }

  /** Fails the call that a dead worker was running, and no other. */
  #bury(thread: Thread, cause: string): void {
    const current = this.#thread === thread;
    if (current) this.#drain(thread);
    thread.port.close();
    if (!current) return;
    this.#thread = undefined;
    this.#fail(`the worker stopped: ${cause}`);
    if (this.#calls.length > 0) this.#restart();
    this.#holdProcess();
  }

  #drain(thread: Thread): void {
    for (let next = receiveMessageOnPort(thread.port); next; next = receiveMessageOnPort(thread.port)) {
      this.#answer(JSON.parse(next.message));
    }
  }

  #fail(message: string): void {
    this.#answer({ error: { code: "internal", message } });
  }

  #answer(answer: Answer<unknown>): void {
    this.#calls.shift()?.settle(answer);
    if (this.#calls.length > 0) return;
    this.#holdProcess();
    for (const resolve of this.#onIdle.splice(0)) resolve();
  }

  /** Keeps the process alive exactly while a call has no answer. */
  #holdProcess(): void {
    const hold = this.#calls.length > 0 ? "ref" : "unref";
    this.#thread?.worker[hold]();
    this.#thread?.port[hold]();
  }
}

function unwrap<R>(answer: Answer<unknown>): R {
  if ("error" in answer) throw new CoreError(answer.error.code, answer.error.message);
  return answer.result as R;
}

function describe(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}
