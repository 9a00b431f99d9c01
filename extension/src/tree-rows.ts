// The rows of the Tasklets view, in each of its three groupings.

import type { Tasklet, Turn } from "../../wasm/js/api.ts";
import type { Core } from "./core.ts";
import { fileRow, icon, type Row } from "./repository-view.ts";
import { SHOW_PROMPT } from "./reveal.ts";
import { age, facts, modelName, oneLine, plural } from "./words.ts";

export type Grouping = "file" | "commit" | "session";

export async function rowsOf(core: Core, root: string, grouping: Grouping, signal: AbortSignal): Promise<Row[]> {
  if (grouping === "session") return bySession(core, root, signal);
  const { tasklets } = await core.read("log", { dir: root, brief: true }, signal);
  return grouping === "file" ? byFile(root, tasklets) : byCommit(core, root, tasklets, signal);
}

function byFile(root: string, tasklets: Tasklet[]): Row[] {
  const files = new Map<string, Tasklet[]>();
  for (const tasklet of tasklets) {
    for (const path of tasklet.files) {
      if (!files.get(path)?.push(tasklet)) files.set(path, [tasklet]);
    }
  }
  return [...files]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([path, own]) => ({
      ...fileRow(root, path, plural(own.length, "tasklet")),
      children: () => own.map((tasklet) => taskletRow(root, tasklet, path)),
    }));
}

async function byCommit(core: Core, root: string, tasklets: Tasklet[], signal: AbortSignal): Promise<Row[]> {
  const { commits } = await core.read("commits", { dir: root }, signal);
  const rowsFor = (wanted: (id: string) => boolean): Row[] =>
    tasklets.filter(({ id }) => wanted(id)).map((tasklet) => taskletRow(root, tasklet));
  const rows = commits.map(
    (commit): Row => ({
      key: commit.id,
      label: oneLine(commit.subject),
      description: facts(commit.id.slice(0, 7), age(commit.timestamp), plural(commit.tasklets.length, "tasklet")),
      iconPath: icon("git-commit"),
      children: () => rowsFor((id) => commit.tasklets.includes(id)),
    }),
  );
  const committed = new Set(commits.flatMap((commit) => commit.tasklets));
  const others = tasklets.filter(({ id }) => !committed.has(id)).length;
  if (others === 0) return rows;
  const uncommitted: Row = {
    key: "uncommitted",
    label: "In no commit on this branch",
    description: plural(others, "tasklet"),
    iconPath: icon("circle-large-outline"),
    children: () => rowsFor((id) => !committed.has(id)),
  };
  return [uncommitted, ...rows];
}

async function bySession(core: Core, root: string, signal: AbortSignal): Promise<Row[]> {
  const { sessions } = await core.read("sessions", { dir: root }, signal);
  return sessions.map(({ id: session, title, timestamp, prompts, tasklets }) => ({
    key: session,
    label: oneLine(title),
    description: facts(age(timestamp), plural(prompts, "prompt"), plural(tasklets.length, "tasklet")),
    iconPath: icon("comment-discussion"),
    contextValue: tasklets.length > 0 ? "conversation session" : "conversation",
    target: { root, id: "", session },
    children: async () => (await core.read("history", { dir: root, session })).turns.map((turn) => turnRow(root, turn)),
  }));
}

function turnRow(root: string, turn: Turn): Row {
  const target = { root, id: turn.tasklet ?? "", session: turn.session_id, prompt: turn.prompt_id };
  const outcome = turn.changed ? "changed files" : turn.undone ? "undone" : "changed nothing";
  return {
    key: turn.prompt_id,
    label: oneLine(turn.title),
    description: facts(turn.type, outcome, age(turn.timestamp)),
    iconPath: icon(turn.changed ? "tools" : turn.type === "plan" ? "checklist" : "comment"),
    contextValue: turn.tasklet ? "turn prompt tasklet" : "turn prompt",
    command: { command: SHOW_PROMPT, title: "Show Prompt", arguments: [{ target }] },
    target,
  };
}

/** Under a file, a tasklet stands for its change to that file. Elsewhere it lists its files. */
function taskletRow(root: string, { id, title, timestamp, model, author, files }: Tasklet, path?: string): Row {
  const target = { root, id, path };
  const changes = (): Row[] =>
    files.map((file) => {
      const change = { target: { root, id, path: file } };
      const command = { command: "tracelet.openChanges", title: "Open Changes", arguments: [change] };
      return { ...fileRow(root, file), ...change, command, contextValue: "change" };
    });
  return {
    key: id,
    label: oneLine(title),
    description: facts(oneLine(author ?? ""), age(timestamp), oneLine(modelName(model))),
    iconPath: icon("sparkle"),
    contextValue: "prompt tasklet",
    command: { command: "tracelet.goToCode", title: "Go to Code", arguments: [{ target }] },
    target,
    children: path === undefined ? changes : undefined,
  };
}
