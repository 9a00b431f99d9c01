import { join } from "node:path";
import type * as vscode from "vscode";
import { Client, CoreError } from "../../wasm/js/client.ts";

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

/** The module, in a worker that starts when `client` is first read. */
export class Core implements vscode.Disposable {
  #client: Client | undefined;

  constructor(
    private readonly folder: string,
    readonly log: vscode.LogOutputChannel,
  ) {}

  get client(): Client {
    if (!this.#client) {
      this.log.info("Loading the core");
      this.#client = new Client({
        module: join(this.folder, "tracelet.wasm"),
        worker: join(this.folder, "worker.cjs"),
      });
    }
    return this.#client;
  }

  dispose(): void {
    void this.#client?.close();
  }
}
