import type { Methods } from "../../wasm/js/api.ts";
import { Client, type ClientOptions, CoreError } from "../../wasm/js/client.ts";

/** One worker, for calls that only read and so can be cancelled or repeated. It starts at the first call. */
export class Lane {
  readonly #client: Client;

  constructor(options: ClientOptions) {
    this.#client = new Client(options);
  }

  /** The module cannot be interrupted, so cancelling ends the worker. The lane's other calls then run again. */
  async call<M extends keyof Methods>(
    method: M,
    params: Methods[M]["params"],
    signal?: AbortSignal,
  ): Promise<Methods[M]["result"]> {
    const cancel = (): void => this.#client.cancel();
    signal?.addEventListener("abort", cancel);
    try {
      for (;;) {
        if (signal?.aborted) throw new CoreError("cancelled", "the call was cancelled");
        try {
          return await this.#client.call(method, params);
        } catch (error) {
          const code = error instanceof CoreError && error.code;
          if (code === "internal") cancel(); // After a trap, nothing of the old worker is kept.
          if (code !== "cancelled") throw error;
        }
      }
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }

  dispose(): void {
    this.#client.cancel();
  }
}
