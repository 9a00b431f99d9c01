// Compiling the module, and how eagerly V8 optimises it.

import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";

/** V8 optimises a function once about so many bytes of it have run. */
const PATIENT = 1_000_000_000;

/** V8's own budget, which it has no way to ask for. */
function usualBudget(): number {
  return Number.parseInt(process.versions.v8, 10) < 12 ? 1_800_000 : 13_000_000;
}

/**
 * By default V8 starts optimising hundreds of functions in the first call. That takes the processor from the call, and
 * leaves its scratch space in the process. A module takes its budget when it is compiled, so the flag is
 * raised only for that moment, and the editor's or the agent's other modules keep the usual one.
 */
export function compile(path: string): WebAssembly.Module {
  const bytes = readFileSync(path);
  if (process.versions.bun) return new WebAssembly.Module(bytes);
  setFlagsFromString(`--wasm-tiering-budget=${PATIENT}`);
  try {
    return new WebAssembly.Module(bytes);
  } finally {
    setFlagsFromString(`--wasm-tiering-budget=${usualBudget()}`);
  }
}
