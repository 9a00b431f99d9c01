// What install, uninstall, status and doctor have in common.

import type { AgentSetup, Finding } from "../../js/api.ts";
import type { Changes } from "./changes.ts";

/** What a check of the set-up starts from. */
export interface Place {
  env: NodeJS.ProcessEnv;
  /** The folder of the copy of Tracelet that agents should run. Without it, any copy will do. */
  dist?: string;
  /** OpenCode's program, if the user has named it. */
  openCodePath?: string;
}

/** Where a command works. */
export interface Context extends Place {
  /** The folder of tracelet.wasm, worker.cjs, plugin.js and tracelet.vsix. */
  dist: string;
  version: string;
  changes: Changes;
  /** Whether the user asked for this target by name. */
  named?: boolean;
}

/** A program that Tracelet plugs into. Each action is safe to repeat, and may throw. */
export interface Target {
  /** What the user calls it on the command line. */
  id: string;
  name: string;
  install(context: Context): Promise<Finding[]>;
  uninstall(context: Context): Promise<Finding[]>;
}

export interface Agent extends Target {
  /** Finds the agent's program. */
  program(place: Place): string | undefined;
  /** Whether there is a sign of the agent other than its program. */
  hasFolder?(env: NodeJS.ProcessEnv): boolean;
  /** The state of Tracelet's entry. It changes nothing. */
  check(place: Place, found: Found): Promise<Omit<Finding, "name">>;
}

export type Found = Pick<AgentSetup, "program" | "version">;

/** A failure that the user can mend. */
export class SetupError extends Error {
  readonly fix: string;

  constructor(message: string, fix: string) {
    super(message);
    this.fix = fix;
  }
}

export const reinstall: string = "Install the tracelet package again, or in a checkout run: npm run build";
export const runInstall: string = "Run: tracelet install";

export function broken(name: string, cause: unknown): Finding {
  const detail = cause instanceof Error ? cause.message : String(cause);
  return { name, status: "broken", detail, ...(cause instanceof SetupError && { fix: cause.fix }) };
}
