// Offers the bundled OpenCode plugin, so that the .vsix alone is enough.

import * as vscode from "vscode";
import { register, registrations } from "../../wasm/command/setup/opencode-config.ts";
import { PluginCopy } from "../../wasm/command/setup/plugin-copy.ts";
import { SetupError } from "../../wasm/command/setup/target.ts";
import { failureOf } from "./core.ts";
import { command, type Feature, tell } from "./feature.ts";

const INSTALL = "tracelet.installPlugin";

export const firstRun: Feature = (services) => {
  const { context, core, diagnoses } = services;
  const { env } = process;
  const { executeCommand } = vscode.commands;
  const copy = new PluginCopy(context.extensionPath, context.extension.packageJSON.version, env);

  function install(): void {
    try {
      copy.update();
      const { file, change } = register(copy.plugin, env);
      void executeCommand("setContext", "tracelet.pluginInstalled", true);
      diagnoses.reset();
      tell(change === "none" ? `Tracelet is already in ${file}.` : `Added Tracelet to ${file}. Restart OpenCode.`);
    } catch (error) {
      throw error instanceof SetupError ? new Error(`${error.message}. ${error.fix}`) : error;
    }
  }

  async function offerUpgrade(): Promise<void> {
    if (await wasOffered("upgrade-offered")) return;
    const message = "OpenCode 2 skips Tracelet's entry in its settings, and so records nothing. Update the entry?";
    if (await vscode.window.showWarningMessage(message, "Update Entry")) await executeCommand(INSTALL);
  }

  /** Global state is shared between remote hosts, and each has its own OpenCode. So a file remembers an offer. */
  async function wasOffered(name: string): Promise<boolean> {
    const [{ fs }, mark] = [vscode.workspace, vscode.Uri.joinPath(context.globalStorageUri, name)];
    if (await fs.stat(mark).then(Boolean, () => false)) return true;
    await fs.writeFile(mark, new Uint8Array());
    return false;
  }

  async function start(): Promise<void> {
    const entries = registrations(env);
    void executeCommand("setContext", "tracelet.pluginInstalled", entries.length > 0);
    if (entries.some(({ plugin }) => plugin === copy.plugin)) copy.update();
    // The first release's entry names a file. Only the user may have that changed.
    if (entries.length > 0 && entries.every(({ skipped }) => skipped?.by === 2)) return offerUpgrade();
    if (entries[0]) return core.log.info(`The OpenCode plugin is registered in ${entries[0].file}`);
    if (await wasOffered("offered")) {
      return core.log.info("The OpenCode plugin is not registered, and has been offered before");
    }
    const choice = await vscode.window.showInformationMessage(
      "Tracelet records prompts through a plugin for OpenCode. Add it to OpenCode's settings?",
      "Install Plugin",
      "Learn More",
    );
    if (choice === "Install Plugin") await executeCommand(INSTALL);
    else if (choice) await executeCommand("workbench.action.openWalkthrough", `${context.extension.id}#start`);
  }

  start().catch((error) => core.log.warn(`The OpenCode plugin could not be checked: ${failureOf(error).message}`));
  return command(services, INSTALL, install);
};
