import { findOpenCode } from "../../wasm/command/setup/opencode.ts";
import { versionOf } from "../../wasm/command/setup/programs.ts";
import type { Place } from "../../wasm/command/setup/target.ts";

/** A little under what the system allows: 32 KiB for a command line on Windows, and 128 KiB for an argument on Linux. */
const MOST_BYTES = process.platform === "win32" ? 30_000 : 130_000;

/** Runs the command line that its argument holds as JSON. */
const RELAY = [
  "const [program, ...args] = JSON.parse(process.argv[1]);",
  "delete process.env.ELECTRON_RUN_AS_NODE;",
  "const { error, status } = require('node:child_process').spawnSync(program, args, { stdio: 'inherit' });",
  "if (error) console.error(error.message);",
  "process.exit(status ?? 1);",
].join(" ");

/** The part of a terminal's options that says what it runs. */
export interface Launch {
  shellPath: string;
  shellArgs: string[];
  env?: Record<string, string>;
}

/** How a terminal starts OpenCode on a prompt. It rejects where that would lose text or need a shell. */
export async function openCodeCommand({ text, type }: { text: string; type: string }, place: Place): Promise<Launch> {
  const program = findOpenCode(place);
  if (!program) throw new Error("opencode is not on PATH. Install it, or set tracelet.opencodePath.");
  if (/\.(cmd|bat)$/i.test(program)) {
    throw new Error(`only a shell can run ${program}. Set tracelet.opencodePath to opencode.exe.`);
  }
  if (!text.trim()) throw new Error("the prompt is empty.");
  const args = type === "plan" ? ["--agent=plan"] : [];
  // Of version 2's interfaces, only the small one can be started with an agent.
  if (type === "plan" && Number.parseInt((await versionOf(program, place.env)) ?? "", 10) >= 2) args.unshift("mini");
  // Joined by "=", a prompt that starts with a dash is no option.
  const launch = verbatim(program, [...args, `--prompt=${text}`]);
  if (text.includes("\0") || Buffer.byteLength(launch.shellArgs.join(" ")) > MOST_BYTES) {
    throw new Error("a command line cannot hold this prompt: it is too long or has a NUL. Paste it into OpenCode.");
  }
  return launch;
}

/**
 * VS Code fills in its variables, the environment's among them, in a terminal's
 * arguments, and has no way to escape one. Arguments that could hold one go
 * through VS Code's own Node, in a form with no dollar sign.
 */
function verbatim(program: string, args: string[]): Launch {
  if (!args.some((arg) => arg.includes("${"))) return { shellPath: program, shellArgs: args };
  const line = JSON.stringify([program, ...args]).replaceAll("$", "\\u0024");
  return { shellPath: process.execPath, shellArgs: ["-e", RELAY, line], env: { ELECTRON_RUN_AS_NODE: "1" } };
}
