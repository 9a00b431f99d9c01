// Which file, and which version of it, a document shows.

import { existsSync } from "node:fs";
import { dirname } from "node:path";
import * as vscode from "vscode";
import type { BlameParams, RemovalsParams } from "../../wasm/js/api.ts";
import { fileUri } from "./repositories.ts";
import { SCHEME, versionIn } from "./versions.ts";

/** Files on disk, the versions that VS Code's git extension shows, and Tracelet's own. */
export const SCHEMES = ["file", "git", SCHEME];

export function canBlame({ uri }: vscode.TextDocument): boolean {
  return uri.scheme === "file" || (SCHEMES.includes(uri.scheme) && uri.query !== "" && !inGit(uri)?.submoduleOf);
}

/** The git extension's query. An empty ref, or one that starts with "~", is a version in the index. */
function inGit(uri: vscode.Uri): { path: string; ref: string; submoduleOf?: string } | undefined {
  return uri.scheme === "git" ? JSON.parse(uri.query) : undefined;
}

/** The file in the work tree of which a document is a version. */
export function pathOf(uri: vscode.Uri): string {
  if (uri.scheme !== SCHEME) return inGit(uri)?.path ?? uri.fsPath;
  const { dir, path } = versionIn(uri);
  return fileUri(dir, path).fsPath;
}

/** The nearest folder above it that exists. A deleted file's own may be gone. */
export function folderOf(uri: vscode.Uri): string {
  let folder = dirname(pathOf(uri));
  while (!existsSync(folder) && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}

/** A document, and the other side of each diff in view that has it. */
export function sidesWith(uri: vscode.Uri): vscode.Uri[] {
  const others = vscode.window.tabGroups.all.flatMap(({ activeTab }) => {
    const input = activeTab?.input;
    const sides = input instanceof vscode.TabInputTextDiff ? [input.original, input.modified] : [];
    return sides.some((side) => side.toString() === uri.toString()) ? sides : [];
  });
  return [uri, ...others.filter(({ scheme, query }) => scheme === "file" || (SCHEMES.includes(scheme) && query))];
}

/** The editor's text is sent even when saved: the file on disk can be ahead of it. */
export async function blameParams(document: vscode.TextDocument): Promise<BlameParams> {
  const { uri } = document;
  if (uri.scheme === SCHEME) {
    const { dir, path, id, side, rev } = versionIn(uri);
    return { dir, path, id, side, rev, brief: true };
  }
  const file = { dir: folderOf(uri), path: pathOf(uri), brief: true };
  const ref = inGit(uri)?.ref;
  if (ref && !ref.startsWith("~")) return { ...file, rev: ref };
  const bytes = await vscode.workspace.encode(document.getText(), { encoding: document.encoding });
  return { ...file, contents: Buffer.from(bytes).toString("base64") };
}

/** Asks who has removed lines from a commit's or the index's version. In a tasklet's own diff that goes without saying. */
export function removalsParams(
  uri: vscode.Uri,
  { dir, path, rev, contents, id }: BlameParams,
): RemovalsParams | undefined {
  return uri.scheme === "file" || id ? undefined : { dir, path, rev, contents };
}
