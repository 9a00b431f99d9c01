// What install, uninstall and doctor have in common.

/** One line of a report. `doctor --json` prints these, so the fields are public. */
export interface Finding {
  name: string;
  /** Only "broken" makes the command fail. */
  status: "ok" | "skipped" | "warning" | "broken";
  detail: string;
  /** What the user can do about it. */
  fix?: string;
}

/** Where the set-up works. */
export interface Context {
  /** The folder of tracelet.wasm, worker.cjs, plugin.js and tracelet.vsix. */
  dist: string;
  version: string;
  env: NodeJS.ProcessEnv;
}

/** A program that Tracelet plugs into. Each action is safe to repeat, and may throw. */
export interface Target {
  name: string;
  install(context: Context): Finding[];
  uninstall(context: Context): Finding[];
  /** Changes nothing. */
  check(context: Context): Finding[];
}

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
