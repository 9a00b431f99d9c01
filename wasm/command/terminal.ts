// The command line and the standard streams of this process, for the npm bin.

import { fstatSync, readFileSync, readSync, realpathSync, writeSync } from "node:fs";
import { isatty } from "node:tty";
import { codeOf, type Name } from "../js/abi.ts";
import type { Invocation, Streams } from "../js/instance.ts";
import { toCorePath } from "../js/paths.ts";
import { sleep } from "../js/system.ts";

/** The status that a shell reports for a program that SIGPIPE ended. */
const brokenPipe = 141;

/** Touching process.stdout makes a pipe non-blocking and takes milliseconds, so it is the last resort. */
function terminal(descriptor: number): NodeJS.WriteStream | undefined {
  if (!fstatSync(descriptor).isCharacterDevice()) return undefined;
  const stream = descriptor === 1 ? process.stdout : process.stderr;
  return stream.isTTY ? stream : undefined;
}

/** Another process that shares a stream may have made it non-blocking, and Node cannot wait on one. */
function patiently(move: () => number): number {
  for (let pause = 0.1; ; pause = Math.min(2 * pause, 20)) {
    try {
      return move();
    } catch (error) {
      const code = codeOf(error);
      if (code === "EOF") return 0; // How a pipe ends on Windows.
      if (code === "EPIPE") process.exit(brokenPipe);
      if (code !== "EAGAIN" && code !== "EINTR") throw error;
      sleep(pause);
    }
  }
}

export const streams: Streams = {
  read: (into) => patiently(() => readSync(0, into, 0, into.length, null)),
  write(descriptor, from): number {
    // A Windows console reads raw bytes in its own code page. Node's stream converts them.
    const windowsConsole = process.platform === "win32" ? terminal(descriptor) : undefined;
    if (!windowsConsole) return patiently(() => writeSync(descriptor, from));
    windowsConsole.write(Buffer.from(from));
    return from.length;
  },
};

export function invocation(args: string[]): Invocation {
  const output = terminal(1);
  const dir = process.cwd();
  return {
    args: args.some(mangled) ? exactArguments(args) : args,
    dir: mangled(dir) ? realpathSync.native(".", "buffer") : toCorePath(dir),
    terminal: output !== undefined,
    width: output?.columns ?? 0,
    interactive: fstatSync(0).isCharacterDevice() && isatty(0),
    watched: isatty(2),
  };
}

/** Node decodes what it is given as UTF-8, and a name on Linux may be any bytes. */
function mangled(text: string): boolean {
  return process.platform === "linux" && text.includes("\ufffd");
}

function exactArguments(args: string[]): Name[] {
  try {
    const words = readFileSync("/proc/self/cmdline", "latin1").split("\0");
    return words.slice(-args.length - 1, -1).map((word) => Buffer.from(word, "latin1"));
  } catch {
    return args;
  }
}
