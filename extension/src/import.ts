// Importing past sessions, taking them out again, and agreeing to share them.

import { basename } from "node:path";
import * as vscode from "vscode";
import type { Imported } from "../../wasm/js/api.ts";
import { progressIn, withProgress } from "./core.ts";
import { command, type Feature, reporting, targetIn, tell } from "./feature.ts";
import { fileUri } from "./repositories.ts";
import { imported, oneLine, plural, unlinked } from "./words.ts";

const TRY = "Show AI Blame";
const LOG = "Show Log";

export const importing: Feature = (services) => {
  const { annotations, core, panel, pastSessions, repositories } = services;
  const { executeCommand } = vscode.commands;
  /** The work trees in which an import is under way. */
  const running = new Set<string>();

  function refresh(): void {
    pastSessions.reset();
    for (const document of annotations.documents) annotations.get(document)?.reload();
    panel.reset();
    void executeCommand("tracelet.refreshTasklets");
  }

  function read(dir: string): Thenable<Imported> {
    const title = unlinked(`Importing into ${basename(dir)}`);
    const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
    return vscode.window.withProgress(options, (bar, token) => {
      const controller = new AbortController();
      token.onCancellationRequested(() => {
        controller.abort();
        tell("The import was stopped. Run it again to add the rest.");
      });
      return core.write("import", { dir }, controller.signal, progressIn(bar));
    });
  }

  async function conclude(dir: string, result: Imported): Promise<void> {
    const { answered, skipped, warnings = [] } = result;
    const buttons = [...(answered?.try ? [TRY] : []), ...(skipped.length + warnings.length > 0 ? [LOG] : [])];
    const choice = await vscode.window.showInformationMessage(unlinked(imported(basename(dir), result)), ...buttons);
    if (choice === LOG) core.log.show();
    if (choice === TRY && answered?.try) {
      const { document } = await vscode.window.showTextDocument(fileUri(answered.root, answered.try));
      await executeCommand("tracelet.showBlame", document.uri);
    }
  }

  async function run(dir: string): Promise<void> {
    running.add(dir);
    try {
      const result = await read(dir);
      for (const { transcript, what, count } of result.skipped) {
        core.log.warn(oneLine(`Skipped in ${transcript}: ${what}${count > 1 ? ` (${count} times)` : ""}`));
      }
      void reporting(services, () => conclude(dir, result));
    } finally {
      // An import that was stopped has kept what it had read.
      running.delete(dir);
      refresh();
    }
  }

  async function agrees(question: string, paragraphs: (string | false)[], button: string): Promise<boolean> {
    const options = { modal: true, detail: paragraphs.filter(Boolean).join("\n\n") };
    return (await vscode.window.showWarningMessage(unlinked(question), options, button)) !== undefined;
  }

  const count = (method: "import_undo" | "import_share", dir: string) =>
    withProgress("Counting what was imported…", (signal) => core.read(method, { dir, dry_run: true }, signal));

  async function undo(dir: string): Promise<void> {
    const { sessions, tasklets, shared = 0 } = await count("import_undo", dir);
    if (sessions + tasklets === 0) return tell(`Nothing has been imported into ${basename(dir)}.`);
    const detail = [
      `This takes out ${plural(sessions, "imported session")} and ${plural(tasklets, "tasklet")}.`,
      "What Tracelet recorded itself stays. The agents' own transcripts are untouched, so you can import them again.",
      shared > 0 &&
        `Sync was allowed to send ${plural(shared, "tasklet")}. What it has sent stays on the remote: to erase it there too, forget it and sync before you undo.`,
    ];
    if (!(await agrees(`Undo all imports into ${basename(dir)}?`, detail, "Undo Import"))) return;
    try {
      const done = await withProgress("Undoing the import…", (signal) => core.write("import_undo", { dir }, signal));
      tell(`Took out ${plural(done.sessions, "imported session")} and ${plural(done.tasklets, "tasklet")}.`);
    } finally {
      refresh();
    }
  }

  async function share(dir: string): Promise<void> {
    const { tasklets } = await count("import_share", dir);
    if (tasklets === 0) return tell("No imported tasklet is being held back.");
    const detail = [
      `Sync will then send ${plural(tasklets, "imported tasklet")}, once the code is pushed. Anyone who can read the remote will get the prompts, replies and commands, with known kinds of secret redacted.`,
      "These conversations took place before Tracelet was recording. Read them in the Tasklets view first, and forget any that should stay private.",
      "What you import later is held back until you agree again.",
    ];
    if (!(await agrees(`Share the imported sessions of ${basename(dir)}?`, detail, "Share"))) return;
    const done = await core.write("import_share", { dir });
    tell(`Sync may now send ${plural(done.tasklets, "imported tasklet")}.`);
  }

  /** Registers a command on the repository that a button names, or else on the one in sight. */
  function onRepository(id: string, act: (dir: string) => Promise<void>): vscode.Disposable {
    return command(services, id, async (argument) => {
      const dir = targetIn(argument)?.root ?? repositories.shown() ?? (await repositories.choose("Which repository?"));
      if (!dir) return;
      if (running.has(dir)) tell(`An import into ${basename(dir)} is under way.`);
      else await act(dir);
    });
  }

  return vscode.Disposable.from(
    onRepository("tracelet.import", run),
    onRepository("tracelet.undoImport", undo),
    onRepository("tracelet.shareImported", share),
  );
};
