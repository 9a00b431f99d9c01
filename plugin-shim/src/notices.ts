import { logProblem } from "../../wasm/hosts/problems.ts";

/** Where a version of OpenCode lets a plugin speak. Either may fail. */
export interface Outlets {
  log?(level: "warn" | "error", message: string): Promise<unknown>;
  show(message: string): Promise<unknown>;
}

/** Tells the user what went wrong, without ever failing or waiting. */
export class Notices {
  private shown = false;

  constructor(
    private readonly outlets: Outlets,
    private readonly dir: string,
  ) {}

  /** Logs something that was left untraced by design. */
  warn(message: string): void {
    this.log("warn", message);
  }

  /** Logs a fault. The first one is also shown: a broken tracer would otherwise nag at each call. */
  fault(error: unknown): void {
    const cause = error instanceof Error ? error.message : String(error);
    this.log("error", cause);
    if (this.shown) return;
    this.shown = true;
    attempt(() => this.outlets.show(`Some changes may go untraced: ${cause}\nRun "tracelet doctor" to check.`));
  }

  /** Logs and shows a failure that leaves tracing unharmed. */
  tell(message: string): void {
    this.warn(message);
    attempt(() => this.outlets.show(message));
  }

  private log(level: "warn" | "error", message: string): void {
    logProblem(`opencode in ${this.dir}: ${message}`);
    attempt(async () => this.outlets.log?.(level, `tracelet: ${message}`));
  }
}

async function attempt(action: () => Promise<unknown>): Promise<void> {
  try {
    await action();
  } catch {
    // Tracelet's own log has it.
  }
}
