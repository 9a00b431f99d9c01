// Keeps what a person saves during an agent's shell call from being credited to the agent.

import { dirname } from "node:path";
import * as vscode from "vscode";
import { failureOf } from "./core.ts";
import type { Feature } from "./feature.ts";
import { hasOpenWindow } from "./windows-dir.ts";

export const personEdit: Feature = ({ core }) => {
  async function report({ scheme, fsPath: path }: vscode.Uri): Promise<void> {
    try {
      if (scheme !== "file" || !(await hasOpenWindow(path))) return;
      await core.record(dirname(path), { event: "person-edit", paths: [path] });
      core.log.info(`${path} was saved during a tool call, which will not claim it`);
    } catch (error) {
      core.log.warn(`${path}: ${failureOf(error).message}`);
    }
  }

  return vscode.Disposable.from(
    vscode.workspace.onDidSaveTextDocument(({ uri }) => report(uri)),
    vscode.workspace.onDidSaveNotebookDocument(({ uri }) => report(uri)),
  );
};
