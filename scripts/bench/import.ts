// What importing a gigabyte of transcripts costs, against only decoding them.

import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Folder } from "../testing/sandbox.ts";
import { command, inTurn, ratio, type Trial } from "./measure.ts";
import { moduleCommand, npmCommand, sandbox } from "./runtimes.ts";

const SESSIONS = 200;
const TURNS = 10;
const READS = 12;
const EDITS = 3;

const DECODE = `
const fs = require("node:fs");
for (const name of fs.readdirSync(process.argv[1]))
  for (const line of fs.readFileSync(process.argv[1] + "/" + name, "utf8").split("\\n")) if (line) JSON.parse(line);`;

function code(name: string, lines: number): string {
  return Array.from({ length: lines }, (_, n) => `\tresult${n}, err := ${name}.step${n}(ctx, "input ${n}")\n`).join("");
}

/** Writes Claude Code's transcripts of sessions that each read much and edit one file, and commits their work. */
export function play(repo: Folder, folder: string, sessions: number): void {
  let clock = Date.now() - 30 * 86_400_000;
  for (let session = 0; session < sessions; session++) {
    const name = `part${session}.go`;
    const [path, lines] = [repo.path(name), [] as string[]];
    let text = code(`old${session}`, 350);
    const log = (type: string, content: unknown, more: object = {}): void => {
      clock += 1000;
      const stamp = { timestamp: new Date(clock).toISOString(), uuid: `${session}-${lines.length}` };
      lines.push(
        JSON.stringify({ type, sessionId: `s${session}`, cwd: repo.dir, ...stamp, message: { content }, ...more }),
      );
    };
    const call = (tool: string, input: object, content: string, toolUseResult: object): void => {
      const id = `call${session}-${lines.length}`;
      log("assistant", [{ type: "tool_use", id, name: tool, input: { file_path: path, ...input } }]);
      log("user", [{ type: "tool_result", tool_use_id: id, content }], { toolUseResult });
    };
    for (let turn = 0; turn < TURNS; turn++) {
      log("user", `Add step ${turn}`, { promptId: `p${turn}` });
      for (let read = 0; read < READS; read++) call("Read", {}, text, { file: { content: text } });
      for (let edit = 0; edit < EDITS; edit++) {
        const old = `\tresult${10 * (turn * EDITS + edit) + 20},`;
        const replacement = code(`new${session}x${turn}x${edit}`, 4) + old;
        call("Edit", { old_string: old, new_string: replacement }, "Done", { originalFile: text });
        text = text.replace(old, replacement);
      }
      log("assistant", [{ type: "text", text: "The step is added." }]);
    }
    appendFileSync(join(folder, `s${session}.jsonl`), `${lines.join("\n")}\n`);
    repo.write({ [name]: text });
    repo.commit(`Session ${session}`);
  }
}

export async function importing(): Promise<void> {
  const repo = sandbox.repository({ "README.md": "A sample.\n" });
  const folder = `${repo.dir}-transcripts`;
  mkdirSync(folder);
  play(repo, folder, SESSIONS);
  const cells: string[] = [];
  for (const program of [moduleCommand, npmCommand]) {
    const fresh: Trial = () => {
      rmSync(repo.path(".git/tracelet"), { recursive: true, force: true });
      return command(repo, ...program, "import", folder)();
    };
    cells.push(ratio(await inTurn(fresh, command(repo, process.execPath, "-e", DECODE, folder), 3)));
  }
  console.log(`| Importing a gigabyte of transcripts | ${cells.join(" | | | ")} |`);
}
