// Read-only documents for versions of files that are not in the work tree.

import * as vscode from "vscode";
import type { FileParams } from "../../wasm/js/api.ts";

export const SCHEME = "tracelet";

/** The path gives the editor a name and a language, and the query says what to read. */
export function versionUri(params: FileParams): vscode.Uri {
  const query = Buffer.from(JSON.stringify(params)).toString("base64url");
  return vscode.Uri.from({ scheme: SCHEME, path: `/${params.path}`, query });
}

export function versionIn(uri: vscode.Uri): FileParams {
  return JSON.parse(Buffer.from(uri.query, "base64url").toString());
}

/** Serves a scheme's documents as bytes, so that encodings and pictures work as for any file. `read` gives base64. */
export function serve(scheme: string, read: (uri: vscode.Uri) => Promise<string | undefined>): vscode.Disposable {
  const provider: vscode.FileSystemProvider = {
    onDidChangeFile: new vscode.EventEmitter<vscode.FileChangeEvent[]>().event,
    async readFile(uri) {
      const content = uri.query ? await read(uri) : undefined;
      if (content === undefined) throw vscode.FileSystemError.FileNotFound(uri);
      return Buffer.from(content, "base64");
    },
    // A tasklet that is still under way has a new "after" each time, so no version is ever called unchanged.
    stat: () => ({ type: vscode.FileType.File, ctime: 0, mtime: Date.now(), size: 0 }),
    watch: () => vscode.Disposable.from(),
    readDirectory: () => [],
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
  return vscode.workspace.registerFileSystemProvider(scheme, provider, { isReadonly: true, isCaseSensitive: true });
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
