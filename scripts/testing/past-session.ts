// A session that Claude Code ran before Tracelet was there, as a transcript in a sandbox's HOME.

import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { Folder, type Sandbox } from "./sandbox.ts";

const ANSWER = { model: "claude-opus-4-5", usage: { input_tokens: 900, output_tokens: 100 } };

export interface PastSession {
  text: string;
  reply?: string;
  /** The files that it created. */
  writes?: Record<string, string>;
  /** What it replaced in files whose whole text the transcript does not hold. */
  edits?: Record<string, [from: string, to: string]>;
  /** Whether the transcript's last line is cut off. */
  cut?: boolean;
}

/** Changes the repository's files as the session did, and leaves its transcript. It ends now. */
export function pastSession(sandbox: Sandbox, repo: Folder, session: PastSession): void {
  const { text, reply = "Done.", writes = {}, edits = {}, cut } = session;
  const sessionId = randomUUID();
  const lines: string[] = [];
  let parentUuid: string | null = null;
  function add(type: "user" | "assistant", content: unknown, more?: object): void {
    const uuid = randomUUID();
    const message = { role: type, content, ...(type === "assistant" && { id: uuid, ...ANSWER }) };
    const timestamp = new Date().toISOString();
    lines.push(JSON.stringify({ type, uuid, parentUuid, sessionId, cwd: repo.dir, timestamp, message, ...more }));
    parentUuid = uuid;
  }
  function call(name: string, input: object, toolUseResult: object): void {
    const id = randomUUID();
    add("assistant", [{ type: "tool_use", id, name, input }]);
    add("user", [{ type: "tool_result", tool_use_id: id, content: "ok" }], { toolUseResult });
  }

  add("user", text, { promptId: randomUUID() });
  for (const [name, content] of Object.entries(writes)) {
    const filePath = repo.path(name);
    call("Write", { file_path: filePath, content }, { type: "create", filePath, content, structuredPatch: [] });
    repo.write({ [name]: content });
  }
  for (const [name, [oldString, newString]] of Object.entries(edits)) {
    const filePath = repo.path(name);
    call(
      "Edit",
      { file_path: filePath, old_string: oldString, new_string: newString },
      { filePath, oldString, newString },
    );
    repo.write({ [name]: repo.read(name).replace(oldString, newString) });
  }
  add("assistant", [{ type: "text", text: reply }]);
  if (cut) lines.push('{"type":"user","message":{"content":"Cut');
  const project = join(sandbox.home, ".claude", "projects", repo.dir.replace(/[^a-zA-Z0-9]/g, "-"));
  new Folder(project, sandbox.env).write({ [`${sessionId}.jsonl`]: `${lines.join("\n")}\n` });
}
