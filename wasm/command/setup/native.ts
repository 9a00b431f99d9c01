// Whether the native build works here, and so what hooks should run.

import { realpathSync } from "node:fs";
import { join } from "node:path";
import type { Finding } from "../../js/api.ts";
import { findNative } from "../native.ts";
import type { Programs } from "./hooks-config.ts";
import { findProgram, runProgram } from "./programs.ts";
import { broken, reinstall } from "./target.ts";

export async function checkNative(dist: string, env: NodeJS.ProcessEnv): Promise<Finding> {
  const [name, program] = ["Native command", findNative(dist, env)];
  if (!program) {
    const lacking = `this package has none that runs on ${process.platform}-${process.arch}`;
    const why = env.TRACELET_NATIVE === "0" ? "TRACELET_NATIVE turns it off" : lacking;
    return { name, status: "skipped", detail: `${why}, so commands and hooks run the module, which is slower` };
  }
  try {
    await runProgram(program, ["--version"], env);
    return { name, status: "ok", detail: program };
  } catch (cause) {
    return { ...broken(name, cause), fix: reinstall };
  }
}

export async function hookPrograms(dist: string, env: NodeJS.ProcessEnv): Promise<Programs> {
  const works = (await checkNative(dist, env)).status === "ok";
  return {
    native: works ? findNative(dist, env) : undefined,
    node: stableNode(env),
    script: join(dist, "tracelet.js"),
  };
}

/** A link on PATH outlives an upgrade that moves the program, unless it was made for one shell. */
function stableNode(env: NodeJS.ProcessEnv): string {
  const linked = findProgram("node", env);
  const same = linked && !linked.includes("fnm_multishells") && realpathSync(linked) === realpathSync(process.execPath);
  return same ? linked : process.execPath;
}
