// `tracelet hook` in the npm bin: what must happen without the module, or in spite of it.

import { appendFileSync, mkdirSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { HOOK_AGENTS } from "./hook-agents.ts";
import type { Invocation, Streams } from "./instance.ts";
import { toCorePath } from "./paths.ts";
import { streams } from "./terminal.ts";

/** As in core/internal/hooks, which writes most of it. */
const MAX_LOG = 64 << 10;
/** The module refuses a longer payload. */
const MAX_PAYLOAD = 64 << 20;

/** The log of the hooks' problems. Each line starts with its time. */
export function hookLog(env: NodeJS.ProcessEnv): string | undefined {
  const home = env.USERPROFILE || env.HOME;
  const named = env.XDG_STATE_HOME;
  const folder = named && isAbsolute(named) ? named : home && join(home, ".local", "state");
  return folder ? join(folder, "tracelet", "hooks.log") : undefined;
}

/** Runs the command line in the module if the payload needs it. It never throws, and nothing reaches stdout. */
export function runHook(args: string[], run: (streams: Streams, invocation: Invocation) => void): void {
  try {
    let payload = readPayload();
    if (onlyReads(args, payload)) return;
    const read = (into: Uint8Array): number => {
      const count = payload.copy(into);
      payload = payload.subarray(count);
      return count;
    };
    const write = (_: number, from: Uint8Array): number => say(from);
    // The process's own folder may be gone. The payload names the one that counts.
    const dir = toCorePath(dirname(process.execPath));
    run({ read, write }, { args, dir, terminal: false, width: 0, interactive: false });
  } catch (error) {
    const problem = `${args.join(" ")}: ${error instanceof Error ? error.message : error}`.replace(/\s+/g, " ");
    say(Buffer.from(`tracelet: ${problem}\n`));
    log(problem);
  }
}

function readPayload(): Buffer {
  const chunks: Buffer[] = [];
  const chunk = Buffer.allocUnsafe(1 << 16);
  for (let size = 0, count = streams.read(chunk); count > 0; size += count, count = streams.read(chunk)) {
    if (size <= MAX_PAYLOAD) chunks.push(Buffer.from(chunk.subarray(0, count)));
  }
  return Buffer.concat(chunks);
}

function onlyReads(args: string[], payload: Buffer): boolean {
  try {
    const agent = HOOK_AGENTS.find(({ names }) => names.includes(args[1] ?? ""));
    return agent?.readOnly.includes(JSON.parse(payload.toString()).tool_name) ?? false;
  } catch {
    return false; // The module says what is wrong with it.
  }
}

/** Unlike the terminal's streams, this does not exit when the reader has gone. */
function say(bytes: Uint8Array): number {
  try {
    appendFileSync(2, bytes);
  } catch {
    // The log has it too.
  }
  return bytes.length;
}

function log(problem: string): void {
  try {
    const path = hookLog(process.env);
    if (!path) return;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const full = (statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG;
    appendFileSync(path, `${new Date().toISOString()} ${problem}\n`, { flag: full ? "w" : "a", mode: 0o600 });
  } catch {
    // There is nowhere else to report that.
  }
}
