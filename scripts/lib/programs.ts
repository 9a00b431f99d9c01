// Starting programs from the scripts, with no shell in between.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The folder of package.json and go.mod. */
export const root: string = fileURLToPath(new URL("../..", import.meta.url));

/** A failure whose message says it all, so that no stack trace is wanted. */
export class Failure extends Error {}

interface Options {
  env?: Record<string, string>;
  /** Returns the program's output instead of showing it. */
  capture?: boolean;
}

/** Runs a program in the project's root, and throws a Failure unless it succeeds. */
export function run([program = "", ...args]: string[], options: Options = {}): string {
  const result = spawnSync(program, args, {
    cwd: root,
    env: { ...process.env, ...options.env },
    stdio: ["ignore", options.capture ? "pipe" : "inherit", "inherit"],
    encoding: "utf8",
  });
  if (result.error) throw new Failure(`cannot run ${program}; is it installed and on PATH? (${result.error.message})`);
  if (result.status !== 0) throw new Failure(`${[program, ...args].join(" ")} failed`);
  return result.stdout ?? "";
}

/** The command line that starts a program of an installed npm package. */
export function packageProgram(name: string, program: string): string[] {
  const folder = join(root, "node_modules", name);
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return [process.execPath, join(folder, bin[program])];
}

/**
 * Runs the steps named on the command line, or all of them, in the order of
 * the table, and sets the exit status. Only a vital step's failure stops the rest.
 */
export async function runSteps(steps: Record<string, () => unknown>, vital: (name: string) => boolean): Promise<void> {
  const asked = process.argv.slice(2);
  const unknown = asked.find((name) => !Object.hasOwn(steps, name));
  if (unknown !== undefined) {
    console.error(`There is no step "${unknown}". Choose from: ${Object.keys(steps).join(", ")}.`);
    process.exit(2);
  }
  const failed: string[] = [];
  for (const [name, step] of Object.entries(steps)) {
    if (asked.length > 0 && !asked.includes(name)) continue;
    const start = performance.now();
    try {
      await step();
      console.error(`ok   ${name} (${((performance.now() - start) / 1000).toFixed(1)} s)`);
    } catch (cause) {
      console.error(`FAIL ${name}:`, cause instanceof Failure ? cause.message : cause);
      failed.push(name);
      if (vital(name)) break;
    }
  }
  if (failed.length === 0) return;
  console.error(`Failed: ${failed.join(", ")}`);
  process.exitCode = 1;
}
