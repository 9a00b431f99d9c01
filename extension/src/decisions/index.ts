import { dirname } from "node:path";
import * as vscode from "vscode";
import { withProgress } from "../core.ts";
import { command, type Feature, type Services, tell } from "../feature.ts";
import { fileUri } from "../repositories.ts";
import { Diagnostics } from "./diagnostics.ts";
import { PredicateTree, type Row } from "./tree.ts";
import { DecisionsView } from "./view.ts";

/** A checkout changes many predicates at once. */
const SETTLE_MS = 200;

/** Predicate files: the Decisions view, their tree, their problems, and the commands. */
export const decisions: Feature = (services) => {
  const parts = [new DecisionsView(services), new PredicateTree(services), new Diagnostics(services)];
  let timer: NodeJS.Timeout | undefined;
  const refresh = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      for (const part of parts) part.refresh();
    }, SETTLE_MS);
  };
  const watcher = vscode.workspace.createFileSystemWatcher("**/.*.predicate");
  return vscode.Disposable.from(
    ...parts,
    watcher,
    watcher.onDidCreate(refresh),
    watcher.onDidChange(refresh),
    watcher.onDidDelete(refresh),
    new vscode.Disposable(() => clearTimeout(timer)),
    command(services, "tracelet.refreshPredicates", refresh),
    command(services, "tracelet.generatePredicate", (argument) =>
      generate(services, fileOf(argument)).finally(refresh),
    ),
    command(services, "tracelet.openPredicate", (argument) => open(services, fileOf(argument))),
  );
};

/** A menu passes a URI or a row of the tree, and the palette nothing. */
function fileOf(argument: unknown): vscode.Uri {
  const given = argument instanceof vscode.Uri ? argument : (argument as Row | undefined)?.source;
  const uri = given ?? vscode.window.activeTextEditor?.document.uri;
  if (uri?.scheme !== "file") throw new Error("open a saved file first");
  return uri;
}

async function generate({ core }: Services, { fsPath }: vscode.Uri): Promise<void> {
  const dir = dirname(fsPath);
  const { root, path, source } = await core.read("predicate_read", { dir, path: fsPath });
  const both = [fileUri(root, path).fsPath, fileUri(root, source).fsPath];
  if (vscode.workspace.textDocuments.some(({ uri, isDirty }) => isDirty && both.includes(uri.fsPath))) {
    throw new Error("save the file and its predicate first, since the predicate is made from what is on disk");
  }
  const { files } = await withProgress("Generating the predicate…", (signal) =>
    core.read("predicate_generate", { dir: root, paths: [source] }, signal),
  );
  if (files[0]?.error) throw new Error(files[0].error);
  if (files[0]?.status === "skipped") tell(`No decision about ${source} is recorded, so no predicate was written.`);
  if (files[0]?.status === "unchanged") tell(`The predicate of ${source} is up to date.`);
  await vscode.commands.executeCommand("tracelet.decisions.open", { preserveFocus: true });
}

async function open({ core }: Services, { fsPath }: vscode.Uri): Promise<void> {
  const { root, path, source, predicate } = await core.read("predicate_read", { dir: dirname(fsPath), path: fsPath });
  if (predicate) await vscode.window.showTextDocument(fileUri(root, path));
  else tell(`${source} has no predicate. "Tracelet: Generate Predicate" drafts one.`);
}
