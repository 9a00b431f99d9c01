// Asks the core now and then whether a sync is due. The extension and the plugin share it.

import { execFile } from "node:child_process";
import { Client, type ClientOptions, CoreError } from "../js/client.ts";
import type { Surroundings } from "../js/messages.ts";
import { findProgram } from "../js/programs.ts";

/** How often it asks while the setting exists, and while it does not. */
const SET_MS = 30_000;
const UNSET_MS = 300_000;

/** What the program that syncs provides. */
export interface AutoSyncHost {
  /** A folder in each work tree to keep in sync. */
  folders(): string[];
  log(message: string): void;
  /** Tells the user of a failure. It is not called again for the same one. */
  show(message: string): void;
}

/** Runs automatic sync on an instance of its own, since a slow remote blocks the instance that waits for it. */
export class AutoSync {
  readonly #core: Client;
  readonly #options: ClientOptions;
  readonly #host: AutoSyncHost;
  readonly #shown = new Set<string>();
  #timer: NodeJS.Timeout | undefined;
  #last: Promise<void> = Promise.resolve();
  #queued = false;
  #stopped = false;

  constructor(options: ClientOptions, host: AutoSyncHost) {
    this.#core = new Client(options);
    this.#options = options;
    this.#host = host;
    this.#checkIn(SET_MS);
  }

  /** Asks now, or after the round under way, which may have missed a push. It never rejects. */
  check(): Promise<void> {
    if (this.#queued) return this.#last;
    this.#queued = true;
    this.#last = this.#last.then(async () => {
      this.#queued = false;
      let set = false;
      for (const dir of this.#host.folders()) {
        if (this.#stopped || !(await isSet(dir, this.#options.surroundings?.()))) continue;
        set = true;
        await this.#sync(dir);
      }
      this.#checkIn(set ? SET_MS : UNSET_MS);
    });
    return this.#last;
  }

  /** Gives up a sync under way. The next one mends that. */
  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
    this.#core.cancel();
  }

  #checkIn(ms: number): void {
    clearTimeout(this.#timer);
    if (!this.#stopped) this.#timer = setTimeout(() => void this.check(), ms).unref();
  }

  async #sync(dir: string): Promise<void> {
    if (this.#stopped) return;
    try {
      const { failure, repeated, warnings = [] } = await this.#core.call("auto_sync", { dir });
      for (const warning of warnings) this.#host.log(warning);
      if (failure) this.#host[repeated ? "log" : "show"](`Automatic sync failed: ${failure}`);
    } catch (error) {
      if (error instanceof CoreError && (error.code === "cancelled" || error.code === "no-repository")) return;
      const message = `Automatic sync cannot start: ${(error as Error).message}`;
      if (!this.#shown.has(message)) this.#host.show(message);
      this.#shown.add(message);
    }
  }
}

/** Spares those who never set it from loading the module. What the value means is for the core to say. */
async function isSet(dir: string, around: Surroundings = {}): Promise<boolean> {
  const args = ["-C", dir, "config", "--get", "tracelet.sync.auto"];
  return new Promise<boolean>((resolve) => {
    const options = { env: around.env, timeout: 10_000, windowsHide: true };
    execFile(findProgram("git", around), args, options, (error) => resolve(!error));
  }).catch(() => false);
}
