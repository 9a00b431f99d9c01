#!/usr/bin/env node
// The `tracelet` command. It hands over to the native build, and without one runs the module on the main thread.

import { constants } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { findNative, runNative } from "./native.ts";

const dist = dirname(fileURLToPath(import.meta.url));

/** Node can pass on neither a name that was not UTF-8, nor a descriptor such as a shell's `<(…)` makes. */
const NEEDS_THIS_PROCESS = /\ufffd|\/(?:dev|proc\/self)\/fd\//;

async function natively(args: string[]): Promise<number | undefined> {
  const program = findNative(dist, process.env);
  if (!program || args.some((arg) => NEEDS_THIS_PROCESS.test(arg))) return undefined;
  const end = await runNative(program, args).catch(() => undefined); // Doctor says why it does not start.
  return typeof end === "string" ? 128 + constants.signals[end] : end;
}

async function main(args: string[]): Promise<number> {
  // Loading the set-up code takes time, so a command line without these words never does.
  if (args.some((arg) => ["install", "uninstall", "status", "doctor"].includes(arg))) {
    const { isSetupCommand, runSetup } = await import("./setup/index.ts");
    if (isSetupCommand(args)) return runSetup(args);
  }
  // The core answers a request for help, and wrong usage.
  if (args[0] === "mcp" && args.length <= 2 && !args[1]?.startsWith("-")) {
    // The protocol's SDK is large, so it is in a bundle of its own.
    const { serve }: typeof import("./mcp.ts") = await import(new URL("mcp.js", import.meta.url).href);
    return serve(args[1] ?? ".").then(() => 0);
  }
  const status = (await natively(args)) ?? (await import("./module.ts")).runModule(join(dist, "tracelet.wasm"), args);
  // An agent takes some statuses for an order to block the call.
  return args[0] === "hook" ? 0 : status;
}

main(process.argv.slice(2)).then(
  (status) => process.exit(status),
  (error: Error & { output?: string }) => {
    console.error(`tracelet: ${error.message ?? error}`);
    if (error.output) console.error(error.output);
    process.exit(1);
  },
);
