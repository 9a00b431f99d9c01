// Copying a prompt or a tasklet, and sending a prompt to OpenCode again.

import * as vscode from "vscode";
import type { Prompt } from "../../wasm/js/api.ts";
import { withProgress } from "./core.ts";
import { command, type Feature, taskletCommand } from "./feature.ts";
import { openCodeCommand } from "./opencode-command.ts";
import type { Target } from "./protocol.ts";
import { openCodePlace } from "./settings.ts";
import { label } from "./words.ts";

const CONFIRM_MS = 4000;

export const reuse: Feature = (services) => {
  const { core } = services;
  /** The prompts being edited, by the URI of their untitled document. */
  const drafts = new Map<string, { root: string; type: string }>();

  function updateContext(): void {
    const uri = vscode.window.activeTextEditor?.document.uri.toString() ?? "";
    void vscode.commands.executeCommand("setContext", "tracelet.inDraft", drafts.has(uri));
  }

  async function promptOf({ root: dir, id, session, prompt }: Target): Promise<Prompt | undefined> {
    const prompts = await withProgress<Prompt[]>("Reading the prompt…", async (signal) =>
      session && prompt
        ? (await core.read("history", { dir, session }, signal)).turns
        : (await core.read("show", { dir, id }, signal)).prompts,
    );
    if (prompts.length === 0) throw new Error("the tasklet's conversation is not on this machine");
    if (prompt) return prompts.find(({ prompt_id }) => prompt_id === prompt);
    if (prompts.length === 1) return prompts[0];
    const items = prompts.map((each) => ({ label: label(each.text.slice(0, 200)), description: each.type, each }));
    return (await vscode.window.showQuickPick(items, { placeHolder: "Which of the tasklet's prompts?" }))?.each;
  }

  async function copy(what: string, text: string): Promise<void> {
    await vscode.env.clipboard.writeText(text);
    vscode.window.setStatusBarMessage(`Copied the ${what}`, CONFIRM_MS);
  }

  async function send(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    const draft = drafts.get(document?.uri.toString() ?? "");
    if (!document || !draft) return;
    const launch = await openCodeCommand({ text: document.getText(), type: draft.type }, openCodePlace());
    // The terminal runs no shell. A restored terminal would send it again.
    vscode.window.createTerminal({ name: "OpenCode", cwd: draft.root, ...launch, isTransient: true }).show();
  }

  return vscode.Disposable.from(
    taskletCommand(services, "tracelet.copyPrompt", async (target) => {
      const prompt = await promptOf(target);
      if (prompt) await copy("prompt", prompt.text);
    }),
    taskletCommand(services, "tracelet.copyMarkdown", async ({ root: dir, id }) => {
      const { text } = await withProgress("Reading the tasklet…", (signal) =>
        core.read("markdown", { dir, id }, signal),
      );
      await copy("tasklet as Markdown", text);
    }),
    taskletCommand(services, "tracelet.editPrompt", async (target) => {
      const prompt = await promptOf(target);
      if (!prompt) return;
      const document = await vscode.workspace.openTextDocument({ language: "markdown", content: prompt.text });
      drafts.set(document.uri.toString(), { root: target.root, type: prompt.type });
      await vscode.window.showTextDocument(document);
      updateContext();
      const key = process.platform === "darwin" ? "Cmd" : "Ctrl";
      vscode.window.setStatusBarMessage(`Edit the prompt, then press ${key}+Enter to send it`, 4 * CONFIRM_MS);
    }),
    command(services, "tracelet.sendPrompt", send),
    vscode.window.onDidChangeActiveTextEditor(updateContext),
    vscode.workspace.onDidCloseTextDocument((document) => {
      if (document.isClosed) drafts.delete(document.uri.toString());
    }),
  );
};
