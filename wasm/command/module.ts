// A command line run in the module, for a system that has no native build.

import { isatty } from "node:tty";
import { setFlagsFromString } from "node:v8";
import { compile } from "../js/compile.ts";
import { Instance, type Streams } from "../js/instance.ts";
import { runHook } from "./hook.ts";
import { invocation, streams } from "./terminal.ts";

/** Returns the exit status. It throws a Trap. */
export function runModule(path: string, args: string[]): number {
  function start(io: Streams): Instance {
    // A command runs a small part of the module, so V8 should check only the functions that run.
    if (!process.versions.bun) setFlagsFromString("--wasm-lazy-validation");
    return new Instance(compile(path), io);
  }
  // A person who asks for help, or types the command, gets the module's answer.
  if (args[0] === "hook" && !/^(--help|-h)$/.test(args.slice(1).join(" ")) && !isatty(0)) {
    runHook(args, (io, line) => start(io).command(line));
    return 0;
  }
  return start(streams).command(invocation(args));
}
