// From a tasklet, a prompt or a session to the code that it left.

import * as vscode from "vscode";
import type { Place } from "../../wasm/js/api.ts";
import { moveTo } from "./commands.ts";
import { withProgress } from "./core.ts";
import { command, type Feature, targetIn, taskletCommand, tell } from "./feature.ts";
import type { Target } from "./protocol.ts";
import { fileUri } from "./repositories.ts";
import { taskletView, turnView } from "./view.ts";
import { age, facts, label, plural } from "./words.ts";

/** What rows of the tree run. It is private, so the manifest leaves it out. */
export const SHOW_PROMPT = "_tracelet.showPrompt";

export const reveal: Feature = (services) => {
  const { core, annotations, panel, repositories } = services;

  async function placesOf(dir: string, ids: string[]): Promise<Place[]> {
    const { tasklets } = await withProgress("Looking for the code…", (signal) =>
      core.read("survival", { dir, ids }, signal),
    );
    return tasklets.flatMap(({ places }) => places);
  }

  async function open(root: string, path: string, line = 1): Promise<vscode.TextDocument> {
    const editor = await vscode.window.showTextDocument(fileUri(root, path));
    moveTo(editor, line - 1);
    await panel.reveal();
    return editor.document;
  }

  /** Goes to the tasklet's lines in the file that was asked for, or else in the one that has most. */
  async function goToCode(target: Target): Promise<void> {
    const { root, id, path, current } = target;
    const { files, asked } = await withProgress("Looking for the code…", (signal) =>
      core.read("locate", { dir: root, id, path, current }, signal),
    );
    const places = asked?.places ?? files.flatMap((file) => file.places).sort((a, b) => b.lines - a.lines);
    const place = places.find((each) => current && each.path === path) ?? places[0];
    if (place) {
      const document = await open(root, place.path, place.ranges[0]?.start);
      if (!annotations.get(document)?.session?.tasklets.includes(id)) annotations.show(document);
      return annotations.pick(id);
    }
    if (asked?.now) await open(root, asked.now, asked.line);
    else if (asked) await vscode.commands.executeCommand("tracelet.openChanges", { target });
    await panel.pin(
      root,
      taskletView(await withProgress("Reading the tasklet…", (signal) => core.read("show", { dir: root, id }, signal))),
    );
  }

  async function showPrompt({ root, session = "", prompt }: Target): Promise<void> {
    const { turns } = await withProgress("Reading the session…", (signal) =>
      core.read("history", { dir: root, session }, signal),
    );
    await panel.pin(root, turnView(turns, prompt));
  }

  async function showSession(argument: unknown): Promise<void> {
    const target = targetIn(argument);
    const root = target?.root ?? (await repositories.all())[0];
    const { sessions } = await withProgress("Reading the sessions…", async (signal) =>
      root ? core.read("sessions", { dir: root }, signal) : { sessions: [] },
    );
    const items = sessions
      .filter(({ id, tasklets }) => (target ? id === target.session || tasklets.includes(target.id) : tasklets.length))
      .map((session) => ({
        label: label(session.title),
        description: facts(age(session.timestamp), plural(session.tasklets.length, "tasklet")),
        session,
      }));
    if (!root || items.length === 0) return tell("No session has changed a file in this repository.");
    const chosen = target ? items[0] : await vscode.window.showQuickPick(items, { placeHolder: "Which session?" });
    if (!chosen) return;
    const places = await placesOf(root, chosen.session.tasklets);
    const active = vscode.window.activeTextEditor?.document.uri.toString();
    const place = places.find(({ path }) => fileUri(root, path).toString() === active) ?? places[0];
    if (!place) return tell("The work tree has no line from this session.");
    annotations.showSession(chosen.session);
    await open(root, place.path, place.ranges[0]?.start);
  }

  return vscode.Disposable.from(
    taskletCommand(services, "tracelet.goToCode", goToCode),
    taskletCommand(services, SHOW_PROMPT, showPrompt),
    command(services, "tracelet.blameSession", showSession),
  );
};
