// `tracelet hook` in the module: what must happen before it is loaded, or in spite of it.

import { appendFileSync } from "node:fs";
import { dirname } from "node:path";
import { logProblem } from "../hosts/problems.ts";
import { AGENTS } from "../js/agents.ts";
import type { Invocation, Streams } from "../js/instance.ts";
import { toCorePath } from "../js/paths.ts";
import { streams } from "./terminal.ts";

/** The module refuses a longer payload. */
const MAX_PAYLOAD = 64 << 20;

/** The fields of a payload that matter without the module. */
interface Fields {
  hook_event_name?: string;
  session_id?: string;
  permission_mode?: string;
  tool_name?: string;
  /** Cursor needs an answer to every hook. */
  cursor_version?: string;
}

/** Runs the command line in the module if the payload needs it. It never throws. */
export function runHook(args: string[], run: (streams: Streams, invocation: Invocation) => void): void {
  let fields: Fields = {};
  try {
    let payload = readPayload();
    fields = fieldsOf(payload);
    const agent = AGENTS.find(({ names }) => names.includes(args[1] ?? ""));
    if (!fields.cursor_version && agent?.tools.at(-1)?.readOnly.includes(fields.tool_name ?? "")) return;
    const read = (into: Uint8Array): number => {
      const count = payload.copy(into);
      payload = payload.subarray(count);
      return count;
    };
    // The process's own folder may be gone. The payload names the one that counts.
    const dir = toCorePath(dirname(process.execPath));
    const self = [process.execPath, process.argv[1] ?? ""];
    run({ read, write }, { args, dir, terminal: false, width: 0, interactive: false, watched: false, self });
  } catch (error) {
    const { hook_event_name: event, session_id: session, permission_mode: mode } = fields;
    const cause = `${error instanceof Error ? error.message : error}`.replace(/\s+/g, " ");
    write(2, Buffer.from(`tracelet: ${cause}\n`));
    const isNews = logProblem(`${args[1]}, ${event} in session ${session}: ${cause}`);
    if (fields.cursor_version) write(1, Buffer.from("{}"));
    // Only Claude Code and Codex send a mode, and only they are known to show such a message.
    if (!isNews || !mode || event !== "UserPromptSubmit") return;
    const systemMessage = `Tracelet: nothing can be recorded: ${cause}. Run "tracelet doctor" to check.`;
    write(1, Buffer.from(JSON.stringify({ systemMessage })));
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

function fieldsOf(payload: Buffer): Fields {
  try {
    return JSON.parse(payload.toString()) ?? {};
  } catch {
    return {}; // The module says what is wrong with it.
  }
}

/** Unlike the terminal's streams, this does not exit when the reader has gone. */
function write(descriptor: number, bytes: Uint8Array): number {
  try {
    appendFileSync(descriptor, bytes);
  } catch {
    // The log has it too.
  }
  return bytes.length;
}
