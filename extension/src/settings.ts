// The settings that name other programs.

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
