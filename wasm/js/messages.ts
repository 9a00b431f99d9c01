// What a Client and its worker say to each other.

import type { MessagePort } from "node:worker_threads";

export interface WorkerSetup {
  /** The path of tracelet.wasm. */
  module: string;
  /** Carries each Request one way, and its answer, as JSON text, the other. Both keep their order. */
  port: MessagePort;
  /** One Int32 that counts the answers, for a thread that waits without its event loop. */
  answered: SharedArrayBuffer;
}

/** What the core sees around it, where that is not this process's own. */
export interface Surroundings {
  env?: NodeJS.ProcessEnv;
  /** The program that stands for git: an absolute path, or a name on PATH. */
  git?: string;
}

/** A call with its parameters as JSON text, or the order to let go of everything and end. */
export type Request = { method: string; params: string; surroundings?: Surroundings } | "close";
