import { join } from "node:path";
import * as vscode from "vscode";
import type { Event, Methods } from "../../wasm/js/api.ts";
import { Client, type ClientOptions, CoreError, type Progress } from "../../wasm/js/client.ts";
import { Lane } from "./lane.ts";
import { gitPath } from "./settings.ts";

/** Work that ends sooner than this shows no notification. */
const PATIENCE_MS = 600;

/** What shows the progress of the calls that are given a signal of `withProgress`. */
const watchers = new WeakMap<AbortSignal, (progress: Progress) => void>();

/** Why a call failed. `code` is one of the core's error codes. */
export interface Failure {
  code: string;
  message: string;
}

export function failureOf(error: unknown): Failure {
  return {
    code: error instanceof CoreError ? error.code : "internal",
    message: error instanceof Error ? error.message : String(error),
  };
}

/**
 * The module. Blame, other questions and events each have a worker, so that a
 * search holds up neither typing nor a save. None starts before its first call.
 */
export class Core implements vscode.Disposable {
  /** Where the module is, for a feature that keeps an instance of its own. */
  readonly options: ClientOptions;
  readonly #blame: Lane;
  readonly #others: Lane;
  readonly #events: Client;
  readonly #writers = new Set<Client>();
  #loaded = false;

  constructor(
    folder: string,
    readonly log: vscode.LogOutputChannel,
  ) {
    const options: ClientOptions = {
      module: join(folder, "tracelet.wasm"),
      worker: join(folder, "worker.cjs"),
      surroundings: () => ({ git: gitPath() }),
    };
    this.options = options;
    this.#blame = new Lane(options);
    this.#others = new Lane(options);
    this.#events = new Client(options);
  }

  /** Runs a method that only reads or is safe to repeat, and logs its warnings. */
  read<M extends keyof Methods>(
    method: M,
    params: Methods[M]["params"],
    signal?: AbortSignal,
  ): Promise<Methods[M]["result"]> {
    const lane = method === "blame" || method === "status" ? this.#blame : this.#others;
    return this.#logged(lane.call(method, params, signal, signal && watchers.get(signal)));
  }

  /** Runs a slow method that must not be repeated, on an instance of its own. Cancelling ends that instance only. */
  async write<M extends keyof Methods>(
    method: M,
    params: Methods[M]["params"],
    signal?: AbortSignal,
    onProgress: ((progress: Progress) => void) | undefined = signal && watchers.get(signal),
  ): Promise<Methods[M]["result"]> {
    const client = new Client({ ...this.options, onProgress });
    const done = this.#logged(client.call(method, onProgress ? { ...params, progress: true } : params));
    this.#writers.add(client);
    if (signal?.aborted) client.cancel();
    signal?.addEventListener("abort", () => client.cancel());
    return done.finally(() => {
      this.#writers.delete(client);
      void client.close();
    });
  }

  async record(dir: string, event: Event): Promise<void> {
    await this.#logged(this.#events.call("record", { dir, event }));
  }

  dispose(): void {
    this.#blame.dispose();
    this.#others.dispose();
    for (const client of this.#writers) client.cancel();
    void this.#events.close();
  }

  async #logged<R extends object>(call: Promise<R>): Promise<R> {
    if (!this.#loaded) this.log.info("Loading the core");
    this.#loaded = true;
    const result = await call;
    for (const warning of (result as { warnings?: string[] }).warnings ?? []) this.log.warn(warning);
    return result;
  }
}

/** Shows a call's progress in a notification, whose bar can only advance. */
export function progressIn(
  bar: vscode.Progress<{ message: string; increment?: number }>,
): (progress: Progress) => void {
  let shown = 0;
  return ({ stage, done, total }) => {
    const percent = total > 0 ? (100 * done) / total : 0;
    const count = `, ${done.toLocaleString("en")}${total > 0 ? ` of ${total.toLocaleString("en")}` : ""}`;
    const message = done + total > 0 ? stage + count : stage;
    bar.report({ message, increment: percent > shown ? percent - shown : undefined });
    shown = Math.max(shown, percent);
  };
}

/** Runs some work. If it turns out slow, a notification shows it and can cancel it. */
export async function withProgress<R>(title: string, work: (signal: AbortSignal) => Promise<R>): Promise<R> {
  const controller = new AbortController();
  let last: Progress | undefined;
  let show: ((progress: Progress) => void) | undefined;
  watchers.set(controller.signal, (progress) => {
    last = progress;
    show?.(progress);
  });
  const done = work(controller.signal);
  const timer = setTimeout(() => {
    // VS Code puts a colon between the title and the step.
    const options = {
      title: title.replace(/…$/, ""),
      location: vscode.ProgressLocation.Notification,
      cancellable: true,
    };
    void vscode.window.withProgress(options, (bar, token) => {
      show = progressIn(bar);
      if (last) show(last);
      token.onCancellationRequested(() => controller.abort());
      return Promise.allSettled([done]);
    });
  }, PATIENCE_MS);
  return done.finally(() => clearTimeout(timer));
}
