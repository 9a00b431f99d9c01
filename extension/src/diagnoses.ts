// Whether agents are being recorded, for the panel's empty states. It is the answer of `tracelet status`.

import * as vscode from "vscode";
import { inspectAgents } from "../../wasm/command/setup/agents.ts";
import type { Diagnosis } from "../../wasm/js/api.ts";
import { type Core, failureOf } from "./core.ts";
import { openCodePlace } from "./settings.ts";

/** Asking starts each agent, so its answer is kept for this long. */
const KEPT_MS = 300_000;

export class Diagnoses implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange: vscode.Event<void> = this.#changed.event;
  #agents: { asked: number; setups: ReturnType<typeof inspectAgents> } | undefined;
  /** The latest question, and the answer to it or to an earlier one about the same work tree. */
  #latest: { root: string; revision: number; answer?: Diagnosis } | undefined;

  constructor(private readonly core: Core) {}

  /** Gives what is known, and asks again if the work tree or the revision of its store is another. */
  of(root: string, revision: number): Diagnosis | undefined {
    const known = this.#latest?.root === root ? this.#latest : undefined;
    if (known?.revision === revision) return known.answer;
    const question = { root, revision, answer: known?.answer };
    this.#latest = question;
    void this.#ask(root).then((answer) => {
      question.answer = answer;
      this.#changed.fire();
    });
    return question.answer;
  }

  /** Forgets all answers, after the set-up may have changed. */
  reset(): void {
    this.#agents = undefined;
    this.#latest = undefined;
    this.#changed.fire();
  }

  dispose(): void {
    this.#changed.dispose();
  }

  async #ask(dir: string): Promise<Diagnosis> {
    if (!this.#agents || Date.now() - this.#agents.asked > KEPT_MS) {
      this.#agents = { asked: Date.now(), setups: inspectAgents(openCodePlace()) };
    }
    try {
      return await this.core.read("diagnose", { dir, agents: await this.#agents.setups });
    } catch (error) {
      return {
        status: "warning",
        summary: `Your agents could not be checked: ${failureOf(error).message}`,
        checks: [],
      };
    }
  }
}
