// Context packs of a selection, a file, a folder or a tasklet. A pack opens as an untitled document.

import { dirname, join } from "node:path";
import * as vscode from "vscode";
import type { Pack, PackParams } from "../../wasm/js/api.ts";
import { Client } from "../../wasm/js/client.ts";
import { progressIn } from "./core.ts";
import { command, type Feature, taskletCommand, tell } from "./feature.ts";
import { selectedLines } from "./lines.ts";
import { facts, plural } from "./words.ts";

const SUMMARY_MS = 15_000;

export const pack: Feature = (services) => {
  const { extensionPath } = services.context;
  const running = new Set<Client>();

  /** Each pack has an instance of its own, so it holds up nothing, and its memory goes when it ends. */
  function make(params: PackParams): Thenable<Pack> {
    const options = { title: "Packing", location: vscode.ProgressLocation.Notification, cancellable: true };
    return vscode.window.withProgress(options, async (bar, token) => {
      const client = new Client({
        module: join(extensionPath, "tracelet.wasm"),
        worker: join(extensionPath, "worker.cjs"),
        onProgress: progressIn(bar),
      });
      running.add(client);
      token.onCancellationRequested(() => client.cancel());
      try {
        return await client.call("pack", { ...params, progress: true });
      } finally {
        running.delete(client);
        client.cancel();
      }
    });
  }

  /** Packs read saved files, so `source` is saved first if the user agrees. */
  async function create(params: PackParams, source?: vscode.TextDocument): Promise<void> {
    if (source?.isDirty) {
      const question = "A pack holds the saved file. Save it first?";
      if (!(await vscode.window.showWarningMessage(question, { modal: true }, "Save")) || !(await source.save()))
        return;
    }
    const mode = await vscode.window.showQuickPick(
      [
        { label: "Explain", description: "What it does, and why" },
        { label: "Review", description: "Faults and missing tests" },
        { label: "Debug", description: "The cause of a failure" },
        { label: "Refactor", description: "A plan to simplify it" },
      ],
      { title: "Context Pack", placeHolder: "What should the pack ask for?" },
    );
    if (!mode) return;
    const goal = await vscode.window.showInputBox({ title: "Context Pack", prompt: "Your goal, if you have one" });
    if (goal === undefined) return;
    const max_tokens = Math.floor(vscode.workspace.getConfiguration("tracelet").get("packMaxTokens", 0));
    const made = await make({ ...params, mode: mode.label.toLowerCase(), goal, max_tokens });
    for (const warning of made.warnings ?? []) services.core.log.warn(warning);
    const document = await vscode.workspace.openTextDocument({ language: "markdown", content: made.text ?? "" });
    await vscode.window.showTextDocument(document);
    const summary = facts(
      `Packed ${plural(made.files.length, "file")}`,
      `about ${plural(made.tokens, "token")}`,
      made.left_out.length > 0 && `${made.left_out.length.toLocaleString("en")} left out`,
    );
    vscode.window.setStatusBarMessage(summary, SUMMARY_MS);
  }

  function ofFile(uri: vscode.Uri | undefined, lines?: vscode.Selection[]): Promise<void> | void {
    if (uri?.scheme !== "file") return tell("Open a saved file to pack it.");
    const path = uri.fsPath;
    const excerpts = lines?.map(selectedLines).map(({ start, end }) => ({ path, start: start + 1, end: end + 1 }));
    const open = vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
    return create({ dir: dirname(path), ...(excerpts ? { lines: excerpts } : { path }) }, open);
  }

  async function chooseFolder(): Promise<vscode.Uri | undefined> {
    const [only, ...others] = vscode.workspace.workspaceFolders ?? [];
    if (!only) tell("Open a folder to pack it.");
    return (others.length > 0 ? await vscode.window.showWorkspaceFolderPick() : only)?.uri;
  }

  return vscode.Disposable.from(
    command(services, "tracelet.packSelection", () => {
      const editor = vscode.window.activeTextEditor;
      const selections = editor?.selections.toSorted((a, b) => a.start.compareTo(b.start));
      return ofFile(editor?.document.uri, selections);
    }),
    command(services, "tracelet.packFile", (uri) =>
      ofFile(uri instanceof vscode.Uri ? uri : vscode.window.activeTextEditor?.document.uri),
    ),
    command(services, "tracelet.packFolder", async (uri) => {
      const folder = uri instanceof vscode.Uri ? uri : await chooseFolder();
      if (folder) await create({ dir: folder.fsPath });
    }),
    taskletCommand(services, "tracelet.packTasklet", ({ root, id }) => create({ dir: root, tasklet: id })),
    new vscode.Disposable(() => {
      for (const client of running) client.cancel();
    }),
  );
};
