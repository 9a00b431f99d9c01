// Sharing traces with a team: the commands, and automatic sync.

import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import * as vscode from "vscode";
import { AutoSync } from "../../wasm/hosts/auto-sync.ts";
import type { Synced, SyncParams, SyncQuestion } from "../../wasm/js/api.ts";
import { withProgress } from "./core.ts";
import { command, type Feature, reporting, tell } from "./feature.ts";
import { plural, synced, unlinked } from "./words.ts";

/** How the core's warning begins when imported conversations wait for the user's agreement. */
const HELD_BACK = "imported conversations are held back";

export const sync: Feature = (services) => {
  const { annotations, core, repositories } = services;

  // VS Code cuts a notification to one line unless it has a button.
  async function warn(message: string): Promise<void> {
    if (await vscode.window.showWarningMessage(unlinked(`Tracelet: ${message}`), "Show Log")) core.log.show();
  }

  async function offerAnotherSync(dir: string, remote: string): Promise<void> {
    const message = `${basename(dir)} lacks some commits of ${remote}. If they hold your work, run Git: Fetch and sync again.`;
    if (await vscode.window.showInformationMessage(unlinked(message), "Sync Again")) await run(false, dir);
  }

  async function offerToShare(root: string): Promise<void> {
    const message = `The imported conversations of ${basename(root)} were held back. They are sent only once you agree.`;
    if (await vscode.window.showInformationMessage(unlinked(message), "Share…")) {
      await vscode.commands.executeCommand("tracelet.shareImported", { target: { root, id: "" } });
    }
  }

  async function chooseRoot(): Promise<string | undefined> {
    const state = annotations.active?.state;
    return state?.kind === "ready" ? state.blame.root : repositories.choose("Which repository's traces?");
  }

  /** The repository for which the panel offers to fetch. */
  function offered(): string | undefined {
    const state = annotations.active?.state;
    return state?.kind === "ready" && state.status.unsynced ? state.blame.root : undefined;
  }

  function exchange(params: SyncParams & { dir: string }): Promise<Synced> {
    const { dir } = params;
    const title = unlinked(`${params.fetch_only ? "Fetching" : "Syncing"} the traces of ${basename(dir)}…`);
    return withProgress(title, (signal) => {
      const ticket = randomUUID();
      return core.write("sync", { ...params, ticket }, signal).finally(() => {
        // At worst the lock runs out by itself.
        if (signal.aborted) core.write("sync_cancelled", { dir, ticket }).catch(() => undefined);
      });
    });
  }

  async function agrees(name: string, remote: string, { address, contents }: SyncQuestion): Promise<boolean> {
    const lines = [
      address,
      "",
      "This is the first sync that sends there. Anyone who can read it will get:",
      ...contents,
    ];
    const options = { modal: true, detail: lines.map(unlinked).join("\n") };
    const message = unlinked(`Send the traces of ${name} to ${remote}?`);
    return (await vscode.window.showWarningMessage(message, options, "Send")) !== undefined;
  }

  async function run(fetch_only: boolean, root?: string): Promise<void> {
    const dir = root ?? repositories.shown() ?? (await chooseRoot());
    if (!dir) return;
    const name = basename(dir);
    let result = await exchange({ dir, fetch_only, ask: true });
    while (result.question && (await agrees(name, result.remote, result.question))) {
      const { question, received, warnings = [] } = result;
      result = await exchange({ dir, ask: true, approval: question.approval });
      result.received += received;
      result.warnings = [...new Set([...warnings, ...(result.warnings ?? [])])];
    }
    tell(synced(name, result, fetch_only));
    const { forgotten, unfetched, warnings = [] } = result;
    if (forgotten > 0) tell(`Removed the text of ${plural(forgotten, "forgotten tasklet")} from ${result.remote}.`);
    if (unfetched) void reporting(services, () => offerAnotherSync(dir, unfetched));
    for (const warning of warnings) core.log.warn(warning);
    const others = warnings.filter((warning) => !warning.startsWith(HELD_BACK));
    if (others.length < warnings.length) void reporting(services, () => offerToShare(dir));
    if (others.length > 0) void warn(others[0] + (others.length > 1 ? ` (and ${others.length - 1} more)` : ""));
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
    command(services, "tracelet.sync", () => run(false)),
    command(services, "tracelet.fetch", () => run(true, offered())),
    // Whoever comes back from a terminal may have pushed or pulled there.
    vscode.window.onDidChangeWindowState(({ focused }) => focused && automatic.check()),
    { dispose: () => automatic.stop() },
  );
};
