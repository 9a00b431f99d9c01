import type { Methods } from "../../wasm/js/api.ts";
import { Client, type ClientOptions, CoreError, type Progress } from "../../wasm/js/client.ts";

/** One worker, for calls that only read and so can be cancelled or repeated. It starts at the first call. */
export class Lane {
  readonly #client: Client;
  /** Those of the calls that want progress. The first one's is the one that runs. */
  readonly #listeners: ((progress: Progress) => void)[] = [];

  constructor(options: ClientOptions) {
    this.#client = new Client({ ...options, onProgress: (progress) => this.#listeners[0]?.(progress) });
  }

  /** The module cannot be interrupted, so cancelling ends the worker. The lane's other calls then run again. */
  async call<M extends keyof Methods>(
    method: M,
    params: Methods[M]["params"],
    signal?: AbortSignal,
    onProgress?: (progress: Progress) => void,
  ): Promise<Methods[M]["result"]> {
    const cancel = (): void => this.#client.cancel();
    signal?.addEventListener("abort", cancel);
    if (onProgress) this.#listeners.push(onProgress);
    try {
      for (;;) {
        if (signal?.aborted) throw new CoreError("cancelled", "the call was cancelled");
        try {
          return await this.#client.call(method, onProgress ? { ...params, progress: true } : params);
        } catch (error) {
          const code = error instanceof CoreError && error.code;
          if (code === "internal") cancel(); // After a trap, nothing of the old worker is kept.
          if (code !== "cancelled") throw error;
        }
      }
    } finally {
      signal?.removeEventListener("abort", cancel);
      if (onProgress) this.#listeners.splice(this.#listeners.indexOf(onProgress), 1);
    }
  }

  dispose(): void {
    this.#client.cancel();
  }
}
