// Finding and running the user's programs.

import { spawn } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { programFolders } from "../../js/windows.ts";
import { isProgram } from "../native.ts";

const windows = process.platform === "win32";
const RUN_SECONDS = 120;
const ASK_SECONDS = 30;

/**
 * Looks on PATH, and then in the folders where the program's installer puts it. Relative entries of PATH
 * are passed over: they would run a file of whatever repository we are in.
 */
export function findProgram(name: string, env: NodeJS.ProcessEnv, usual: string[] = []): string | undefined {
  const endings = windows ? [".exe", ".cmd", ".bat"] : [""];
  return [...programFolders(env), ...usual]
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .find(isProgram);
}

/** A program that is running. */
export interface Running {
  /** Its standard output. */
  lines: AsyncIterable<string>;
  send(line: string): void;
  /** Resolves once it has succeeded, and rejects with its own last words. */
  ended(): Promise<{ stdout: string; stderr: string }>;
}

interface Launch {
  env: NodeJS.ProcessEnv;
  cwd?: string;
  seconds: number;
}

/** Lends a program to `use`, and stops it afterwards, or when its time is up. */
async function withProgram<T>(
  [program = "", ...args]: string[],
  { env, cwd, seconds }: Launch,
  use: (running: Running) => Promise<T>,
): Promise<T> {
  // Only cmd.exe runs a batch file. No Windows path holds a double quote.
  const shell = windows && /\.(cmd|bat)$/i.test(program);
  const line = [program, ...args].map((word) => `"${word}"`).join(" ");
  const child = spawn(shell ? line : program, shell ? [] : args, { env, cwd, shell, windowsHide: true });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {}); // Its exit says more.
  const failure = (cause: string): Error => new Error(`${program} ${args[0]} failed: ${cause}`);
  let timer: NodeJS.Timeout | undefined;
  let succeed: () => void;
  const succeeded = new Promise<void>((resolve) => {
    succeed = resolve;
  });
  const failed = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(failure(`no answer in ${seconds} s`)), seconds * 1000);
    child.once("error", ({ message }) => reject(failure(message)));
    child.once("close", (status, signal) => {
      const lastWords = (output.stderr.trim() || output.stdout.trim()).split(/\r?\n/).slice(-3).join(" ");
      if (status === 0) succeed();
      else reject(failure(lastWords || (signal ?? `exit status ${status}`)));
    });
  });
  const ended = (): ReturnType<Running["ended"]> => {
    child.stdin.end();
    return succeeded.then(() => output);
  };
  const lines = createInterface({ input: child.stdout });
  try {
    return await Promise.race([failed, use({ lines, send: (text) => child.stdin.write(`${text}\n`), ended })]);
  } finally {
    clearTimeout(timer);
    child.kill();
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  }
}

/** Gives a program's output. */
export async function runProgram(program: string, args: string[], env: NodeJS.ProcessEnv): Promise<string> {
  return (await withProgram([program, ...args], { env, seconds: RUN_SECONDS }, ({ ended }) => ended())).stdout;
}

/** Talks to an agent in an empty folder, where it loads no repository's code. `env` is given that folder. */
export async function askAgent<T>(
  command: string[],
  env: (scratch: string) => NodeJS.ProcessEnv,
  use: (running: Running) => Promise<T>,
): Promise<T> {
  const cwd = mkdtempSync(join(tmpdir(), "tracelet-"));
  try {
    return await withProgram(command, { env: { ...env(cwd), PWD: cwd }, cwd, seconds: ASK_SECONDS }, use);
  } finally {
    // A program that is still stopping may be writing there. The system empties that folder in the end.
    await rm(cwd, { recursive: true, force: true, maxRetries: 5 }).catch(() => {});
  }
}

/** Gives nothing if the program does not say. */
export function versionOf(program: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  return askAgent(
    [program, "--version"],
    () => env,
    ({ ended }) => ended(),
  ).then(
    ({ stdout }) => /\d+\.\d+\.\d+[\w.+-]*/.exec(stdout)?.[0],
    () => undefined,
  );
}
