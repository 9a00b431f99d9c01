#!/usr/bin/env node
// The `tracelet` command: the module's command line, on the main thread.

import { isatty } from "node:tty";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { compile, Instance, type Streams, Trap } from "../js/instance.ts";
import { invocation, streams } from "./terminal.ts";

/**
 * A command runs a small part of the module, briefly. So V8 should check only
 * the functions that run, and optimise only those that run for long.
 */
function tuneForShortRuns(): void {
  if (process.versions.bun) return;
  setFlagsFromString("--wasm-lazy-validation");
  setFlagsFromString("--wasm-tiering-budget=200000000");
}

function start(io: Streams): Instance {
  tuneForShortRuns();
  return new Instance(compile(fileURLToPath(new URL("tracelet.wasm", import.meta.url))), io);
}

async function main(args: string[]): Promise<number> {
  // A person who asks for help, or types the command, gets the module's answer.
  if (args[0] === "hook" && !/^(--help|-h)$/.test(args.slice(1).join(" ")) && !isatty(0)) {
    const { runHook } = await import("./hook.ts");
    runHook(args, (io, line) => start(io).command(line));
    return 0;
  }
  // Loading the set-up code takes time, so a command line without these words never does.
  if (args.some((arg) => ["install", "uninstall", "status", "doctor"].includes(arg))) {
    const { isSetupCommand, runSetup } = await import("./setup/index.ts");
    if (isSetupCommand(args)) return runSetup(args);
  }
  // The module answers a request for help, and wrong usage.
  if (args[0] === "mcp" && args.length <= 2 && !args[1]?.startsWith("-")) {
    // The protocol's SDK is large, so it is in a bundle of its own.
    const { serve }: typeof import("./mcp.ts") = await import(new URL("mcp.js", import.meta.url).href);
    return serve(args[1] ?? ".").then(() => 0);
  }
  return start(streams).command(invocation(args));
}

main(process.argv.slice(2)).then(
  (status) => process.exit(status),
  (error: unknown) => {
    console.error(`tracelet: ${error instanceof Error ? error.message : error}`);
    if (error instanceof Trap) console.error(error.output);
    process.exit(1);
  },
);
