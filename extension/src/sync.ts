// Sharing traces with a team: the commands, and automatic sync.

import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import * as vscode from "vscode";
import { AutoSync } from "../../wasm/hosts/auto-sync.ts";
import { command, type Feature, reporting, tell } from "./feature.ts";
import { label, plural, synced, unlinked } from "./words.ts";

export const sync: Feature = (services) => {
  const { annotations, core, repositories } = services;

  // VS Code cuts a notification to one line unless it has a button.
  async function warn(message: string): Promise<void> {
    if (await vscode.window.showWarningMessage(unlinked(`Tracelet: ${message}`), "Show Log")) core.log.show();
  }

  async function offerAnotherSync(dir: string, remote: string): Promise<void> {
    const message = `This clone lacks some commits of ${remote}. If they hold your work, run Git: Fetch and sync again.`;
    if (await vscode.window.showInformationMessage(unlinked(message), "Sync Again")) await run("Syncing", false, dir);
  }

  async function chooseRoot(): Promise<string | undefined> {
    const state = annotations.active?.state;
    const active = state?.kind === "ready" ? state.blame.root : await repositories.active();
    const roots = active ? [active] : await repositories.all();
    if (roots.length === 0) tell("No folder of this window is in a git repository.");
    if (roots.length < 2) return roots[0];
    const items = roots.map((root) => ({ label: label(basename(root)), description: label(root), root }));
    return (await vscode.window.showQuickPick(items, { placeHolder: "Which repository's traces?" }))?.root;
  }

  async function run(verb: string, fetch_only: boolean, root?: string): Promise<void> {
    const dir = root ?? (await chooseRoot());
    if (!dir) return;
    const title = unlinked(`${verb} the traces of ${basename(dir)}…`);
    const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
    const result = await vscode.window.withProgress(options, (_, token) => {
      const controller = new AbortController();
      token.onCancellationRequested(() => controller.abort());
      const ticket = randomUUID();
      return core.write("sync", { dir, fetch_only, ticket }, controller.signal).finally(() => {
        // At worst the lock runs out by itself.
        if (controller.signal.aborted) core.write("sync_cancelled", { dir, ticket }).catch(() => undefined);
      });
    });
    tell(synced(result, fetch_only));
    const { forgotten, unfetched, warnings = [] } = result;
    if (forgotten > 0) tell(`Removed the text of ${plural(forgotten, "forgotten tasklet")} from ${result.remote}.`);
    if (unfetched) void reporting(services, () => offerAnotherSync(dir, unfetched));
    for (const warning of warnings) core.log.warn(warning);
    if (warnings.length > 0) void warn(warnings[0] + (warnings.length > 1 ? ` (and ${warnings.length - 1} more)` : ""));
    // A sync that brings nothing changes no watched file, yet it ends the offer to fetch.
    annotations.active?.reload();
  }

  const automatic = new AutoSync(core.options, {
    folders: () => vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [],
    log: (message) => core.log.warn(message),
    show(message): void {
      core.log.error(message);
      void warn(message);
    },
  });
  void automatic.check();

  return vscode.Disposable.from(
    command(services, "tracelet.sync", () => run("Syncing", false)),
    command(services, "tracelet.fetch", () => run("Fetching", true)),
    // Whoever comes back from a terminal may have pushed or pulled there.
    vscode.window.onDidChangeWindowState(({ focused }) => focused && automatic.check()),
    { dispose: () => automatic.stop() },
  );
};
