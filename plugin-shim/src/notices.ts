import type { PluginInput } from "./opencode.ts";
import { runArguments } from "./prompt-text.ts";

/** Tells the user what went wrong, without ever failing or waiting. */
export class Notices {
  private shown = false;

  constructor(private readonly client: PluginInput["client"]) {}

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
    this.show(`Some changes may go untraced: ${cause}\nRun "tracelet doctor" to check.`);
  }

  /** Logs and shows a failure that leaves tracing unharmed. */
  tell(message: string): void {
    this.warn(message);
    this.show(message);
  }

  private show(message: string): void {
    // `opencode run` draws no toast, and any other command's screen would be spoilt by stderr.
    if (runArguments(process.argv)) process.stderr.write(`tracelet: ${message}\n`);
    const body = { title: "Tracelet", message, variant: "warning" } as const;
    attempt(() => this.client.tui.showToast({ body }));
  }

  private log(level: "warn" | "error", message: string): void {
    const body = { service: "tracelet", level, message: `tracelet: ${message}` };
    attempt(() => this.client.app.log({ body }));
  }
}

async function attempt(action: () => Promise<unknown>): Promise<void> {
  try {
    await action();
  } catch {
    // Nowhere is left to report it.
  }
}
