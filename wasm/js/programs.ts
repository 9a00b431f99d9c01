// The port's way to run a program.

import { spawn, spawnSync } from "node:child_process";
import { closeSync, openSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { codeOf, type Name, type Reader, type Writer } from "./abi.ts";
import type { Surroundings } from "./messages.ts";
import { programFolders, variable } from "./windows.ts";

const windows = process.platform === "win32";

let around: Surroundings = {};

/** Sets what this thread's instances see from now on. */
export function surround(surroundings: Surroundings = {}): void {
  around = surroundings;
}

export function getenv(name: string): string {
  return variable(around.env ?? process.env, name);
}

/** Handles the operation "run". */
export function run(request: Reader, reply: Writer): void {
  const [name = "", ...args] = request.names();
  const folder = request.name();
  const changes = request.names();
  const input = request.bytes();
  const timeout = Math.ceil(Number(request.int()) / 1e6);
  const outputFile = request.name();
  const detached = request.uint() !== 0;

  const command = { line: [findProgram(name.toString(), around), ...args], folder, changes };
  const plain = [...command.line, folder, ...changes].every((word) => typeof word === "string");
  const { line, ...rest } = plain || windows ? command : throughShell(command);
  const [program = "", ...words] = line.map(String);
  const place = { cwd: rest.folder.toString() || undefined, env: environment(rest.changes.map(String)) };
  if (detached) {
    // Node tells of a failed start only later, but leaves the id out at once.
    const child = spawn(program, words, { ...place, detached, stdio: "ignore", windowsHide: true });
    child.on("error", () => {}).unref();
    if (child.pid === undefined) throw new Error("it did not start");
    reply.bytes("").bytes("").int(0);
    return;
  }
  const { stdout, stderr, status, signal, error } = withOutput(outputFile, (output) =>
    spawnSync(program, words, {
      ...place,
      input: input.length > 0 ? input : undefined,
      stdio: [input.length > 0 ? "pipe" : "ignore", output, "pipe"],
      timeout: timeout > 0 ? timeout : undefined,
      killSignal: "SIGKILL",
      maxBuffer: 1 << 30,
      windowsHide: true,
    }),
  );
  // A program that ended by itself has a result, even if it left input unread or a child holding its output.
  if (typeof status !== "number" || codeOf(error) === "ENOBUFS") {
    if (codeOf(error) === "ETIMEDOUT") throw Object.assign(new Error("out of time"), { code: "TIMEOUT" });
    if (error && !(signal && codeOf(error) === "EPIPE")) throw error;
  }
  reply.bytes(stdout ?? "").bytes(stderr);
  reply.int(status ?? -1);
}

/** Gives a program a pipe for its output, or a new private file if one is named. */
function withOutput<T>(file: Name, start: (output: number | "pipe") => T): T {
  if (file.length === 0) return start("pipe");
  const descriptor = openSync(file, "wx", 0o600);
  try {
    return start(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Searches only the absolute folders of PATH. Left to itself, Windows would
 * first try the working folder, and so run a git.exe that a repository holds.
 */
export function findProgram(wanted: string, { env = process.env, git }: Surroundings = {}): string {
  const name = (wanted === "git" && git) || wanted;
  const folders = isAbsolute(name) ? [""] : programFolders(env);
  for (const folder of folders) {
    const path = join(folder, windows && !/\.exe$/i.test(name) ? `${name}.exe` : name);
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (stats?.isFile() && (windows || stats.mode & 0o111)) return path;
    } catch {
      // A folder that cannot be searched holds no program.
    }
  }
  throw Object.assign(new Error("not on PATH"), { code: "NO_PROGRAM" });
}

function environment(changes: string[]): NodeJS.ProcessEnv {
  const fold = (name: string): string => (windows ? name.toUpperCase() : name);
  const env = new Map(Object.entries(around.env ?? process.env).map(([name, value]) => [fold(name), value]));
  for (const change of changes) {
    const split = change.indexOf("=");
    if (split < 0) env.delete(fold(change));
    else env.set(fold(change.slice(0, split)), change.slice(split + 1));
  }
  return Object.fromEntries(env);
}

interface Command {
  line: Name[];
  folder: Name;
  changes: Name[];
}

/**
 * Node can pass a program only UTF-8, and a file's name may be any bytes. For
 * such a command, sh rebuilds each word from octal escapes. The script holds
 * no byte of the command itself, so nothing in it can be read as shell syntax.
 */
function throughShell({ line, folder, changes }: Command): Command {
  // The dot protects a final newline from command substitution.
  const load = (word: Name): string =>
    `w=$(printf '${[...Buffer.from(word)].map((byte) => `\\${byte.toString(8)}`).join("")}.')`;
  const word = `"$\{w%.}"`;
  const script = [
    ...(folder.length > 0 ? [load(folder), `cd ${word}`] : []),
    ...line.flatMap((argument) => [load(argument), `set -- "$@" ${word}`]),
    ...changes.flatMap((change) => [load(change), `${change.includes("=") ? "export" : "unset"} ${word}`]),
    'exec "$@"',
  ];
  return { line: ["/bin/sh", "-ec", script.join("\n")], folder: "", changes: [] };
}
