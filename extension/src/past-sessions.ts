// How many sessions wait to be imported, for the panel's empty states.

import * as vscode from "vscode";
import type { Status } from "../../wasm/js/api.ts";
import { type Core, failureOf } from "./core.ts";

/** Counting can start OpenCode and take seconds, so a count is kept for this long. */
const KEPT_MS = 300_000;

export class PastSessions implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange: vscode.Event<void> = this.#changed.event;
  /** By work tree. */
  readonly #counts = new Map<string, { asked: number; traced: boolean; sessions: number }>();

  constructor(private readonly core: Core) {}

  /** Gives what is known, which is none at first. It counts on an instance of its own, so nothing waits for it. */
  of({ root, traced }: Status): number {
    // A repository's first traces may have come from an import in a terminal.
    const last = this.#counts.get(root);
    const known = last?.traced === traced ? last : undefined;
    if (known && Date.now() - known.asked < KEPT_MS) return known.sessions;
    const count = { asked: Date.now(), traced, sessions: known?.sessions ?? 0 };
    this.#counts.set(root, count);
    this.core.write("past_sessions", { dir: root }).then(
      ({ sessions }) => {
        count.sessions = sessions;
        this.#changed.fire();
      },
      (error) => {
        const { code, message } = failureOf(error);
        if (code !== "cancelled") this.core.log.warn(`Past sessions could not be counted: ${message}`);
      },
    );
    return count.sessions;
  }

  /** Forgets all counts. */
  reset(): void {
    this.#counts.clear();
    this.#changed.fire();
  }

  dispose(): void {
    this.#changed.dispose();
  }
}
