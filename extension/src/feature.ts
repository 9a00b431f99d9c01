// What the features listed in extension.ts have in common.

import * as vscode from "vscode";
import type { Annotations } from "./annotations.ts";
import { type Core, failureOf, withProgress } from "./core.ts";
import type { Diagnoses } from "./diagnoses.ts";
import type { Forms } from "./forms.ts";
import type { Panel } from "./panel.ts";
import type { PastSessions } from "./past-sessions.ts";
import type { Target } from "./protocol.ts";
import type { Repositories } from "./repositories.ts";
import { blameParams, canBlame } from "./source.ts";
import { unlinked } from "./words.ts";

export interface Services {
  context: vscode.ExtensionContext;
  core: Core;
  annotations: Annotations;
  forms: Forms;
  diagnoses: Diagnoses;
  pastSessions: PastSessions;
  panel: Panel;
  repositories: Repositories;
}

/** Registers commands, views or listeners. It must not call the core until the user needs it. */
export type Feature = (services: Services) => vscode.Disposable;

/** Shows a message. VS Code would make links of some text in it, and file names and titles can be anyone's. */
export function tell(message: string): void {
  void vscode.window.showInformationMessage(unlinked(message));
}

/** Runs some work, and shows its failure unless that is a cancellation. */
export async function reporting({ core }: Services, work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    const { code, message } = failureOf(error);
    if (code === "cancelled") return;
    core.log.error(message);
    void vscode.window.showErrorMessage(unlinked(`Tracelet: ${message}`));
  }
}

export function command(services: Services, id: string, run: (argument: unknown) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(id, (argument?: unknown) => reporting(services, () => run(argument)));
}

/** Registers a command on the tasklet that a row, a button or a link names, or else on the one at the cursor. */
export function taskletCommand(services: Services, id: string, run: (target: Target) => unknown): vscode.Disposable {
  return command(services, id, async (argument) => {
    const target = targetIn(argument) ?? (await targetAtCursor(services));
    if (target) await run(target);
    else tell("No recorded prompt wrote the line at the cursor.");
  });
}

/** Names a tasklet in a link. VS Code decodes a link's arguments twice, which would garble a path. */
export function linkTo(target: Target): string {
  return Buffer.from(JSON.stringify(target)).toString("base64url");
}

export function targetIn(argument: unknown): Target | undefined {
  if (typeof argument === "string") return JSON.parse(Buffer.from(argument, "base64url").toString());
  return (argument as { target?: Target } | undefined)?.target;
}

async function targetAtCursor({ annotations, core }: Services): Promise<Target | undefined> {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !canBlame(editor.document)) return undefined;
  const current = editor.document.uri.scheme === "file";
  const [state, picked] = [annotations.active?.state, annotations.picked];
  if (state?.kind === "ready" && picked) return { root: state.blame.root, id: picked, path: state.blame.path, current };
  const params = await blameParams(editor.document);
  const { root, path, ranges } = await withProgress("Tracing this file…", (signal) =>
    core.read("blame", params, signal),
  );
  const line = editor.selection.active.line + 1;
  const id = ranges.find(({ start, end }) => start <= line && line <= end)?.tasklets[0];
  return id === undefined ? undefined : { root, id, path, current };
}
