// The settings that name other programs, and changing a setting.

import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import * as vscode from "vscode";
import type { Place } from "../../wasm/command/setup/target.ts";

/** The git that VS Code itself uses: the first in `git.path` that exists, or else the one on PATH. */
export function gitPath(): string | undefined {
  const named = vscode.workspace.getConfiguration("git").get<string | string[] | null>("path");
  return [named ?? []].flat().find((path) => path && (!isAbsolute(path) || existsSync(path)));
}

export function openCodePlace(): Place {
  return { env: process.env, openCodePath: vscode.workspace.getConfiguration("tracelet").get("opencodePath", "") };
}

/** Changes the user's setting, or the workspace's where that would overrule it. */
export async function setSetting(name: string, value: unknown): Promise<void> {
  const settings = vscode.workspace.getConfiguration();
  await settings.update(name, value, settings.inspect(name)?.workspaceValue === undefined);
}
